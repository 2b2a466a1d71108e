// Prints the entities and relations that Prisma's own parser reads in a schema.
//
//     NODE_PATH=<folder with @prisma/prisma-schema-wasm> node prisma_entities.cjs SCHEMA_FILE...
const fs = require("node:fs");
const prisma = require("@prisma/prisma-schema-wasm");

const prismaSchema = process.argv.slice(2).map((file) => [file, fs.readFileSync(file, "utf8")]);
const { models } = JSON.parse(prisma.get_dmmf(JSON.stringify({ prismaSchema }))).datamodel;
const multiplicity = (field) => (field.isList ? "many" : "one");

function inverseOf(field) {
  const target = models.find((model) => model.name === field.type);
  return target.fields.find((other) => other !== field && other.relationName === field.relationName);
}

const entities = models.map((model) => ({ name: model.name, table: model.dbName ?? model.name }));
const relations = models.flatMap((model) =>
  model.fields
    .filter((field) => field.relationName)
    .map((field) => ({
      source: model.name,
      target: field.type,
      cardinality: `${multiplicity(inverseOf(field))}-to-${multiplicity(field)}`,
    })),
);
const origin = "Prisma's own parser";
console.log(JSON.stringify({ origins: { entities: origin, relations: origin }, entities, relations }, null, 1));
