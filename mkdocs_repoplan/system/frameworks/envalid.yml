name: envalid
language: javascript
imports: envalid

settings:
  schemas:
    - {call: envalid.cleanEnv, schema: [{argument: 1}], default: default, description: desc}

examples:
  - files:
      conf.ts: |
        import { cleanEnv, port, str } from "envalid";
        cleanEnv(process.env, { PORT: port({ default: 80 }), HOST: str() });
    settings: [PORT = 80, HOST required]
