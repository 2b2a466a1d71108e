name: NestJS's configuration
language: javascript
imports: "@nestjs/config"

settings:
  reads:
    - {call: "@nestjs/config.ConfigService().get", default: {argument: 1}, not_default: "*infer*", capitals: true}
    - {call: "@nestjs/config.ConfigService().getOrThrow", default: {argument: 1}, not_default: "*infer*", capitals: true, required: true}
  schemas:
    - {call: "@nestjs/config.ConfigModule.forRoot", schema: [{keyword: validationSchema}], default: default, description: description, required: required}

examples:
  - files:
      conf.ts: |
        import { ConfigModule, ConfigService } from "@nestjs/config";
        import * as Joi from "joi";
        ConfigModule.forRoot({ validationSchema: Joi.object({ PORT: Joi.number().default(80) }) });
        class Dock {
          constructor(private config: ConfigService) {}
          open() { return [this.config.get<string>("ZONE", "north"), this.config.getOrThrow("NAME"), this.config.get("own.key")]; }
        }
    settings: [PORT = 80, ZONE = north, NAME required]
