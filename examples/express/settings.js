if (!process.env.JWT_SECRET) throw new Error("set JWT_SECRET; see README.md");

export const jwtKey = new TextEncoder().encode(process.env.JWT_SECRET);
export const issuer = "https://id.example.com";
export const audience = "app";
export const port = Number(process.env.PORT ?? 3000);
