// Stands in for your identity provider: prints a link that signs in as the account given.
import { SignJWT } from "jose";
import { audience, issuer, jwtKey, port } from "./settings.js";

const token = await new SignJWT()
  .setProtectedHeader({ alg: "HS256" })
  .setIssuer(issuer)
  .setAudience(audience)
  .setSubject(process.argv[2] ?? "1")
  .setIssuedAt()
  .setExpirationTime("1h")
  .sign(jwtKey);

console.log(`http://127.0.0.1:${port}/#${token}`);
