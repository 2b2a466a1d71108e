# The environment in Node.js, Deno, Bun and bundlers, and the libraries that check it against a schema.
name: node-settings
language: javascript

settings:
  environments: &environments ["{,node:,globalThis.}process.env", import.meta.env, Bun.env, "$env/dynamic/{private,public}.env"]
  reads:
    - {item: *environments}
    - {call: [Deno.env.get]}
    - {call: "@nestjs/config.ConfigService().get", default: {argument: 1}, not_default: "*infer*", capitals: true}
    - {call: "@nestjs/config.ConfigService().getOrThrow", default: {argument: 1}, not_default: "*infer*", capitals: true, required: true}
  imported: "$env/static/{private,public}"
  conversions: [Number, parseInt, parseFloat, trim, toLowerCase, toUpperCase, split]
  schemas:
    - call: "zod{,/v3,/v4}.*.{parse,safeParse}"
      input: {argument: 0}
      default: &zod_default [default, prefault, catch]
      description: describe
      optional: &zod_optional [optional, nullish, any, unknown]
    - call: "@t3-oss/env-*.createEnv"
      schema: [{keyword: server}, {keyword: client}, {keyword: shared}]
      default: *zod_default
      description: describe
      optional: *zod_optional
    - {call: envalid.cleanEnv, schema: [{argument: 1}], default: default, description: desc}
    - {call: "{joi,@hapi/joi}.*.validate", input: {argument: 0}, default: default, description: description, required: required}
    - {call: "@nestjs/config.ConfigModule.forRoot", schema: [{keyword: validationSchema}], default: default, description: description, required: required}

examples:
  - files:
      conf.ts: |
        const port = Number(process.env.PORT) || 80;
        const { ZONE = "north", TIDE } = process.env;
        const isOn = process.env.LIGHTS || process.env.MODE === "night";
        process.env.WRITTEN = "1";
        "process.env.TEXT";
        if (!process.env.STORE_URL) throw new Error("No store");
        import.meta.env.VITE_TITLE, Deno.env.get("REGION") ?? "eu", Bun.env["CREW"];
    settings: [PORT = 80, ZONE = north, TIDE, LIGHTS, MODE, STORE_URL required, VITE_TITLE, REGION = eu, CREW]
  - files:
      conf.ts: |
        import { z } from "zod";
        import { cleanEnv, port, str } from "envalid";
        const schema = z.object({ BERTHS: z.coerce.number().default(12), NAME: z.string(), ZONE: z.string().optional() });
        schema.parse(process.env);
        z.object({ BODY: z.string() }).parse(request.body);
        cleanEnv(process.env, { PORT: port({ default: 80 }), HOST: str() });
    settings: [BERTHS = 12, NAME required, ZONE, PORT = 80, HOST required]
