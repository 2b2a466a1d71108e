name: dj-database-url
language: python
imports: dj_database_url

settings:
  reads:
    - {call: "dj_database_url.config", name: {argument: 0, keyword: env}, usual_name: DATABASE_URL, default: {argument: 1, keyword: default}}

examples:
  - files:
      conf.py: |
        import dj_database_url
        dj_database_url.config(default="sqlite:///dock.db")
    settings: ["DATABASE_URL = sqlite:///dock.db"]
