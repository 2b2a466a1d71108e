from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.prisma import find_prisma_entities

USERS = """// model Old {
model User {
  id        Int     @id @map("user_id")
  site      String  @default("https://x") // a comment
  role      Role
  profile   Profile?
  posts     Post[]  @relation("wrote")
  liked     Post[]  @relation(name: "likes")
  @@map("users")
}
enum Role {
  ADMIN @map("admin")
  GUEST
  @@map("roles")
}
"""
POSTS = """model Post {
  author User @relation("wrote", fields: [authorId], references: [id])
  fans   User[] @relation("likes")
  tags   String[]
}
model Profile {
  user User @relation(fields: [userId], references: [id])
}
model Broken {
"""


def test_models_are_read_across_files(make_repo):
    files = {"prisma/users.prisma": USERS, "prisma/posts.prisma": POSTS, "tests/a.prisma": "model T {\n}"}
    system = find_prisma_entities(take_inventory(make_repo(files, commit=False)))
    post, profile, user = system.entities
    assert (user.table, post.table, user.place) == ("users", "Post", Place("prisma/users.prisma", 2, 10))
    assert [(f.name, f.type, f.states) for f in user.fields + post.fields] == [
        ("id", "Int", ()),
        ("site", "String", ()),
        ("role", "Role", ("ADMIN", "GUEST")),
        ("tags", "String[]", ()),
    ]
    assert {r.name: r.cardinality for r in user.relations + post.relations + profile.relations} == {
        "profile": "one-to-one",
        "posts": "one-to-many",
        "liked": "many-to-many",
        "author": "many-to-one",
        "fans": "many-to-many",
        "user": "one-to-one",
    }
    assert [gap.place.start for gap in system.gaps] == [9]
