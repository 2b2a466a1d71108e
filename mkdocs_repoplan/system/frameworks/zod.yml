name: Zod
language: javascript
imports: [zod, "@t3-oss"]

settings:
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

examples:
  - files:
      conf.ts: |
        import { createEnv } from "@t3-oss/env-nextjs";
        import { z } from "zod";
        const schema = z.object({ BERTHS: z.coerce.number().default(12), NAME: z.string(), ZONE: z.string().optional() });
        schema.parse(process.env);
        z.object({ BODY: z.string() }).parse(request.body);
        createEnv({ server: { TIDE: z.string().default("low") }, runtimeEnv: { TIDE: process.env.TIDE } });
    settings: [BERTHS = 12, NAME required, ZONE, TIDE = low]
