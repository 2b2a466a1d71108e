name: Prisma
language: javascript
files: "*.prisma"

queries:
  entities_are_members: true
  reads: ["find{Unique,First}{,OrThrow}", findMany, count, aggregate, groupBy]
  writes: ["{create,update,delete}{,Many,ManyAndReturn}", upsert]
  deletes: [delete, deleteMany]

examples:
  - files:
      schema.prisma: |
        model BoatTrip {
          id Int @id
        }
      app.ts: |
        import express from "express";
        import { PrismaClient } from "@prisma/client";
        const prisma = new PrismaClient();
        const app = express();
        app.get("/trips", () => prisma.boatTrip.findMany());
        app.post("/trips", () => prisma.$transaction((tx) => tx.boatTrip.create({})));
        app.delete("/trips", () => prisma.$executeRaw`delete from "BoatTrip" where id = ${1}`);
    effects: ["GET /trips: read BoatTrip", "POST /trips: write BoatTrip", "DELETE /trips: write BoatTrip"]
