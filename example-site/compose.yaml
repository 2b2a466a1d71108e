services:
  web:
    build: .
    ports: ["8000:8000"]
    environment: &environment
      SHELFMARK_SECRET_KEY: ${SHELFMARK_SECRET_KEY:?}
      SHELFMARK_SMTP_HOST: mail.office.example
    volumes: ["data:/data"]

  worker:
    build: .
    command: huey_consumer shelfmark.tasks.huey
    environment: *environment
    volumes: ["data:/data"]

volumes:
  data:
