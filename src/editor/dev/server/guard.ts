// Refuses every request that does not come from the page at the printed address.
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Failure } from "../api.js";

export const LOOPBACK = "127.0.0.1";

/** Another site can point a name of its own at loopback, so no other name is answered. */
const OWN_NAMES = [LOOPBACK, "localhost"];

export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  return async (context, next) => {
    const refuse = (error: string): Response => context.json<Failure>({ error }, 403);
    const { headers, socket } = context.env.incoming;
    const own = OWN_NAMES.map((name) => new URL(`http://${name}:${socket.localPort}`)).find(
      ({ host }) => host === headers.host,
    );
    if (!own) return refuse("This is not the server's host. Open the address that it printed.");
    if (headers.origin !== undefined && headers.origin !== own.origin)
      return refuse("Requests from other sites are refused.");
    if (!(await timingSafeEqual(token, context.req.query("token") ?? "")))
      return refuse(
        "The token is missing or out of date. Open the address that slotwise dev printed last.",
      );
    return next();
  };
}
