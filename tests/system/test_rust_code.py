"""Rust's call sites, values and outside names."""

import pytest

CARGO = '[package]\nname = "marina"\n'


def rust(code_of, main, **modules):
    others = {f"src/{name}.rs": text for name, text in modules.items()}
    return code_of({"Cargo.toml": CARGO, "src/main.rs": main, **others})


@pytest.mark.parametrize(
    ("expression", "texts"),
    [
        ("paths::BASE", ["/v1"]),
        ("crate::paths::BASE", ["/v1"]),
        ('&format!("{}/a/{}", paths::BASE, unknown())', ["/v1/a/…"]),
        ('&format!("{local}/{last}", last = "b")', ["/l/b"]),
        ('concat!("/a", r#"/b"#)', ["/a/b"]),
        ('paths::under("a")?.as_str()', ["/v1/a"]),
        ('Dock { name: "d".to_string() }.name', ["d"]),
        ('if unknown() { "/a" } else { "/b" }', ["/a", "/b"]),
        ('match unknown() { None => "/a", _ => { "/b" } }', ["/a", "/b"]),
        ('vec!["/a", "/b"][1]', ["/b"]),
        ('Some("/a").unwrap()', ["/a"]),
        ("second", ["2"]),
        ("unknown()", []),
    ],
)
def test_a_text_keeps_its_value(code_of, expression, texts):
    paths = """
        pub const BASE: &str = "/v1";
        pub fn under(name: &str) -> Result<String, Error> { Ok(format!("{BASE}/{name}")) }
    """
    main = f"""
        mod paths;
        struct Dock {{ name: String }}
        fn format() {{}}
        fn main() {{ let local = "/l"; let (_, second) = ("1", "2"); web::get({expression}); }}
    """
    [site] = rust(code_of, main, paths=paths).calls("rust", "web.get")
    assert site.argument(0).texts == texts


def test_a_chain_keeps_its_outside_name_through_functions_and_types(code_of):
    main = """
        use axum::{routing::get, Router};
        fn boats() -> Router { Router::new().route("/boats", get(list)) }
        async fn list(pool: &sqlx::PgPool) { pool.begin().await?.commit(); }
        fn main() { let mut app = boats(); app = app.route("/docks", get(|| async { audit::log() })); }
    """
    code = rust(code_of, main)
    first, second = code.calls("rust", "axum.Router*.route")
    assert first.matches("axum.Router.new().route")
    assert [site.written for site in second.receiver.made_by] == [first]
    assert first.argument(1).site.argument(0).functions[0].declared.name == "list"
    assert [site.name for site in code.calls("rust", "audit.log")[0].enclosing] == ["get", "route"]
    assert code.calls("rust", "sqlx.PgPool().begin().commit")


def test_an_attribute_has_arguments_and_keywords(code_of):
    main = """
        use rocket::post;
        #[derive(Debug, clap::Parser)]
        struct Options { #[arg(long, short('n'), default_value = "2")] count: u8 }
        #[post("/boats", data = "<boat>")]
        fn add() {}
        #[get("/boats")]
        fn get() {}
    """
    code = rust(code_of, main)
    [post], [get], [derive], [arg] = (
        code.calls("rust", each) for each in ("rocket.post", "get", "derive", "arg")
    )
    assert (post.decorated.name, post.argument(0).text, post.keyword("data").text) == (
        "add",
        "/boats",
        "<boat>",
    )
    assert get.decorated.name == "get"
    assert derive.argument(1).matches("clap.Parser")
    assert arg.decorated.name == "count"
    assert {name: each.literals for name, each in arg.keywords.items()} == {
        "long": [True],
        "short": ["n"],
        "default_value": ["2"],
    }


def test_a_macro_is_a_site_with_its_arguments(code_of):
    main = """
        struct Boat;
        fn list() {}
        fn main() {
            sqlx::query_as!(Boat, "SELECT 1", id as _).fetch_one(pool);
            routes![list];
            odd!("first", => not code);
            let port = std::env::var("PORT").unwrap_or_else(|_| "80".into());
        }
    """
    code = rust(code_of, main)
    [fetch] = code.calls("rust", "sqlx.query_as().fetch_one")
    assert fetch.receiver.site.argument(0).classes[0].name == "Boat"
    assert fetch.receiver.site.argument(1).text == "SELECT 1"
    assert code.calls("rust", "routes")[0].argument(0).functions[0].declared.name == "list"
    assert code.calls("rust", "odd")[0].argument(0).text == "first"
    assert code.calls("rust", "std.env.var")[0].fallback.text == "80"
