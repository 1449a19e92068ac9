/** @import { Request } from "express" */
/** @import { Session } from "oblivio" */
import { errors, jwtVerify } from "jose";
import { bearerToken } from "oblivio";
import { audience, issuer, jwtKey } from "./settings.js";

/** @type {(seconds: unknown) => Date | null} */
const time = (seconds) => (typeof seconds === "number" ? new Date(seconds * 1000) : null);

/**
 * Says whose request it is, if it has a good JWT. Oblivio then decides whether that still counts.
 *
 * @param {Request} req
 * @returns {Promise<Session | null>}
 */
export async function session(req) {
  const token = bearerToken(req.get("authorization")) ?? "";
  try {
    const { payload } = await jwtVerify(token, jwtKey, { issuer, audience, requiredClaims: ["exp"] });
    if (typeof payload.sub !== "string") return null;
    return { id: payload.sub, issuedAt: time(payload.iat), signedInAt: time(payload.auth_time), secret: token };
  } catch (error) {
    if (error instanceof errors.JOSEError) return null;
    throw error;
  }
}
