name: environs
language: python
imports: environs

settings:
  reads:
    - {call: "environs.{Env(),env}{,.str,.bool,.int,.float,.decimal,.list,.dict,.json,.url,.path,.log_level,.timedelta,.uuid,.dj_*_url}", default: {argument: 1, keyword: default}, required: true}

examples:
  - files:
      conf.py: |
        from environs import env
        env.int("BERTHS", 12), env("ZONE")
    settings: [BERTHS = 12, ZONE required]
