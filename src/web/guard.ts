import { timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { HTTPException } from "hono/http-exception";
import { sha256 } from "../run/files.ts";

const pagePolicy: string = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const headers: Record<string, string> = {
  "Content-Security-Policy": pagePolicy,
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** Lets in only the user's own page, and programs that hold the token. */
export function guard(token: string, port: number): MiddlewareHandler {
  // A browser shares cookies between ports, so two servers must not share a name.
  const cookie = `xiyou-${port}`;
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const isToken = (given?: string): boolean =>
    timingSafeEqual(Buffer.from(sha256(given ?? "")), Buffer.from(sha256(token)));

  return async (c, next) => {
    for (const [name, value] of Object.entries(headers)) c.header(name, value);
    const { host = "", origin, authorization = "", "sec-fetch-site": site, "sec-fetch-mode": mode } = c.req.header();
    if (!hosts.includes(host)) throw new HTTPException(403, { message: `This server answers only as ${hosts[0]}.` });

    const isLink = c.req.method === "GET" && c.req.path === "/" && isToken(c.req.query("token"));
    // To a cookie, a page on another port is the same site.
    const isForeign = origin === undefined ? site?.endsWith("-site") && !isLink : origin !== `http://${host}`;
    if (isForeign) throw new HTTPException(403, { message: "Another site may not use this server." });

    if (isLink) {
      setCookie(c, cookie, token, { httpOnly: true, sameSite: "Strict", path: "/" });
      // Takes the token out of the address bar. A visit that began on another site would lose the cookie that way.
      if (mode === "navigate" && !site?.endsWith("-site")) return c.redirect("/", 303);
    } else if (!isToken(/^Bearer (.+)$/i.exec(authorization)?.[1] ?? getCookie(c, cookie))) {
      throw new HTTPException(401, { message: "Open the link that xiyou serve printed. It holds the token." });
    }
    return next();
  };
}
