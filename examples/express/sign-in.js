// Stands in for your identity provider: prints a link that signs in as the account given.
import { SignJWT } from "jose";
import { port, required } from "./settings.js";

const token = await new SignJWT()
  .setProtectedHeader({ alg: "HS256" })
  .setIssuer("https://id.example.com")
  .setAudience("app")
  .setSubject(process.argv[2] ?? "1")
  .setIssuedAt()
  .setExpirationTime("1h")
  .sign(new TextEncoder().encode(required("JWT_SECRET")));

console.log(`http://127.0.0.1:${port}/#${token}`);
