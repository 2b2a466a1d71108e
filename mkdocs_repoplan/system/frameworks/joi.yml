name: joi
language: javascript
imports: [joi, "@hapi/joi"]

settings:
  schemas:
    - {call: "{joi,@hapi/joi}.*.validate", input: {argument: 0}, default: default, description: description, required: required}

examples:
  - files:
      conf.js: |
        const Joi = require("joi");
        const schema = Joi.object().keys({ PORT: Joi.number().default(80), HOST: Joi.string().required() }).unknown();
        schema.prefs({}).validate(process.env);
    settings: [PORT = 80, HOST required]
