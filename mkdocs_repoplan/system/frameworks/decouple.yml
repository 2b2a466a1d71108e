name: python-decouple
language: python
imports: decouple

settings:
  reads:
    - {call: ["decouple.{config,Config(),AutoConfig()}"], default: {argument: 1, keyword: default}, required: true}

examples:
  - files:
      conf.py: |
        from decouple import config
        config("TIDE", default=3, cast=int), config("ZONE")
    settings: [TIDE = 3, ZONE required]
