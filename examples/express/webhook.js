/** @import { Request, RequestHandler, Response } from "express" */
import express from "express";
import { Webhook, WebhookVerificationError } from "standardwebhooks";

/** @typedef {{ type: string, data: { subject: string, case: string | null } }} OblivioEvent */

/**
 * Receives Oblivio's events. If `handle` throws, Oblivio sends the event again.
 *
 * @param {string} secret
 * @param {(event: OblivioEvent) => void | Promise<void>} handle
 * @returns {RequestHandler[]}
 */
export function webhook(secret, handle) {
  const verifier = new Webhook(secret);
  /**
   * A repeat has the same id. Keep the ids where `handle` makes its changes: for a database, in a
   * table with a unique key, written in the same transaction.
   *
   * @type {Set<string>}
   */
  const handled = new Set();

  /** @type {(req: Request, res: Response) => Promise<void>} */
  const receive = async (req, res) => {
    const headers = /** @type {Record<string, string>} */ (req.headers);
    let event;
    try {
      event = /** @type {OblivioEvent} */ (verifier.verify(req.body ?? "", headers));
    } catch (error) {
      if (!(error instanceof WebhookVerificationError)) throw error;
      res.sendStatus(400);
      return;
    }
    if (!handled.has(headers["webhook-id"])) {
      await handle(event);
      handled.add(headers["webhook-id"]);
    }
    res.sendStatus(204);
  };

  // The signature is over the bytes as they were sent, which parsing would lose.
  return [express.raw({ type: "application/json" }), receive];
}
