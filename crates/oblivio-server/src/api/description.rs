//! Completes the routes' descriptions with what they all share.

use oblivio_http::Problem;
use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;

pub(super) const API_KEY: &str = "api_key";

/// Each operation of a document, with its route and its method.
pub(super) fn operations(
    document: &mut Value,
) -> impl Iterator<Item = (&String, &String, &mut Value)> {
    let routes = document["paths"].as_object_mut().into_iter().flatten();
    routes.flat_map(|(route, methods)| {
        methods
            .as_object_mut()
            .into_iter()
            .flatten()
            .map(move |(method, operation)| (route, method, operation))
    })
}

pub(super) fn complete(routes: OpenApi) -> Value {
    let mut document = json!(routes);
    for (_, _, operation) in operations(&mut document) {
        let scope = operation["security"][0][API_KEY][0].as_str().map(str::to_owned);
        let is_guarded = operation.get("security").is_some();
        let has_input = operation.get("parameters").or(operation.get("requestBody")).is_some();
        let lacking =
            format!("The API key lacks the scope `{}`", scope.as_deref().unwrap_or_default());
        let shared = [
            ("400", has_input, "An id, a parameter or the body is ill-formed"),
            ("401", is_guarded, "The credentials are missing or not valid"),
            ("403", scope.is_some(), &lacking),
            (
                "404",
                operation.get("parameters").is_some(),
                "There is no such case, export or account",
            ),
            ("408", operation.get("requestBody").is_some(), "The body took too long to arrive"),
            ("413", true, "The body is larger than 1 MiB"),
            ("429", is_guarded, "Too many requests; `Retry-After` says how long to wait"),
            ("503", is_guarded, "Something that Oblivio needs has failed; trying again is safe"),
        ];
        let Some(responses) = operation["responses"].as_object_mut() else { continue };
        for (status, _, description) in shared.into_iter().filter(|(_, applies, _)| *applies) {
            responses.entry(status).or_insert(json!({ "description": description }));
        }
        for (_, response) in responses.iter_mut().filter(|(status, _)| !status.starts_with('2')) {
            response["content"] = json!({ Problem::MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
        }
        responses.sort_keys();
    }
    let bearer = |description: &str| json!({ "type": "http", "scheme": "bearer", "description": description });
    document["components"]["schemas"]["Problem"] = json!(Problem::schema());
    document["components"]["securitySchemes"] = json!({
        API_KEY: bearer("A key from `oblivio key create`, with the scope that the operation names"),
        "user_token": bearer("The user's own JWT, checked as the policy's `[auth]` says"),
        "cancel_token": bearer("The `cancel_token` that `POST` or `GET /api/me/delete` gave"),
    });
    document["info"] = json!({
        "title": "Oblivio",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Deletes accounts, and shows that they are gone. Later releases may add members to any answer.",
    });
    document
}
