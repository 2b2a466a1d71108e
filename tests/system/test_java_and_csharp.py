"""Values, outside names and annotations in the languages whose code stands in classes."""

import pytest


def texts_given(code, family, pattern):
    sites = (
        each for site in code.calls(family, pattern) for each in site.contexts(lambda s: [s.argument(0)])
    )
    return [text for site in sites for item in site.argument(0).items for text in item.texts]


JAVA_TEXTS = {
    'Paths.BASE + "/a"': ["/v1/a"],
    "DOCKS": ["/v1/docks"],
    'String.format("%s/b", Paths.BASE)': ["/v1/b"],
    'new String[] {"/c", (String) "/d"}': ["/c", "/d"],
    '"""\n    one\n      two"""': ["one\n  two"],
    "Side.PORT.getPath()": ["/port"],
    "unknown()": [],
}


def test_java_texts_keep_their_values(code_of):
    calls = "".join(f"Web.get{place}({each});\n" for place, each in enumerate(JAVA_TEXTS))
    paths = """
        package app;
        public interface Paths { String BASE = "/v1"; String DOCKS = "/v1" + "/docks"; }
        enum Side {
            PORT("/port"), STARBOARD("/starboard");
            private final String path;
            Side(String path) { this.path = path; }
            String getPath() { return path; }
        }
    """
    app = f"package app; import web.Web; import static app.Paths.DOCKS; class A {{ A() {{ {calls} }} }}"
    code = code_of({"app/Paths.java": paths, "app/App.java": app})
    found = {each: texts_given(code, "jvm", f"web.Web.get{place}") for place, each in enumerate(JAVA_TEXTS)}
    assert found == JAVA_TEXTS


def test_java_annotations_have_their_names_arguments_and_owners(code_of):
    source = """
        import orm.Entity;
        import orm.columns.*;
        @Entity(name = "boats", of = Crew.class, indexes = {@Index("a"), @Index("b")})
        class Boat {
            @Column @orm.Unique private List<Crew> crew;
            @Hook void sail(@Named("wind") int knots) { client.on(Boat::stop, each -> each.go()); }
            void stop() {}
            orm.Client client;
        }
        class Crew {}
    """
    code = code_of({"Boat.java": source})
    (entity,) = code.calls("jvm", "orm.Entity")
    assert (entity.decorated.name, entity.keyword("name").text) == ("Boat", "boats")
    assert [each.name for each in entity.keyword("of").classes] == ["Crew"]
    assert [each.site.argument(0).text for each in entity.keyword("indexes").items] == ["a", "b"]
    assert [each.decorated.name for each in code.calls("jvm", "orm.{Unique,columns.Column}")] == ["crew"] * 2
    assert code.declared("Boat.java::Boat.crew").written_type.source == "List<Crew>"
    assert code.calls("jvm", "orm.columns.Named")[0].argument(0).text == "wind"
    (call,) = code.calls("jvm", "orm.Client().on")
    assert [each.declared.name for each in call.argument(0).functions] == ["stop"]
    assert code.calls("jvm", "orm.Client().on(#0).go")


CSHARP_TEXTS = {
    '$"{Paths.Base}/a/{{id}}"': ["/v1/a/{id}"],
    '@"a\\""b"': ['a\\"b'],
    '"""raw"""': ["raw"],
    "nameof(Paths.Docks)": ["Docks"],
    "Paths.Docks": ["/v1/docks"],
    'string.Format("{0}/b", Paths.Base)': ["/v1/b"],
    'new[] { "/c", "/d" }': ["/c", "/d"],
    'new List<string> { "/e" }': ["/e"],
    'new Dictionary<string, string> { ["a"] = "1", ["b"] = "2" }["b"]': ["2"],
    'new { path = "/f" }.path': ["/f"],
    'new Box("x") { Size = "/g" }.Size': ["/g"],
    'new Pair("/h").Left': ["/h"],
    'Unknown()?.Name ?? "/i"': ["/i"],
}


def test_csharp_texts_keep_their_values(code_of):
    calls = "".join(f"Web.Get{place}({each});\n" for place, each in enumerate(CSHARP_TEXTS))
    paths = """
        static class Paths {
            public const string Base = "/v1";
            public static string Docks => Base + "/docks";
        }
        class Box(string label) { public string Size { get; set; } }
        record Pair(string Left);
    """
    code = code_of({"Paths.cs": paths, "Program.cs": calls})
    found = {each: texts_given(code, "csharp", f"Web.Get{place}") for place, each in enumerate(CSHARP_TEXTS)}
    assert found == CSHARP_TEXTS


@pytest.mark.parametrize("written", ["Key", "KeyAttribute", "Orm.Key"])
def test_an_attribute_is_known_without_its_suffix_and_through_a_global_using(code_of, written):
    source = f"class Boat {{ [Own, {written}] public int Id {{ get; set; }} }} class OwnAttribute {{}}"
    code = code_of({"Usings.cs": "global using Orm;", "Boat.cs": source})
    (site,) = code.calls("csharp", "Orm.Key")
    assert [each.name for each in site.decorated.decorators[0].callee.classes] == ["OwnAttribute"]


def test_a_primary_constructor_gives_members_its_types(code_of):
    source = 'class Boat(IConfiguration settings) { string Name() { return settings?.GetValue<int>("a"); } }'
    code = code_of({"Boat.cs": source})
    assert texts_given(code, "csharp", "Microsoft.Extensions.Configuration.IConfiguration().GetValue") == [
        "a"
    ]


def test_an_extension_method_gets_the_receiver_and_leaves_the_method_that_it_wraps(code_of):
    program = """
        var app = WebApplication.CreateBuilder(args).Build();
        app.MapGroup("/v1").MapOrders("/orders");
        Routes.MapOrders(app.MapGroup("/v2"), "/all");
    """
    routes = """
        static class Routes {
            public static void MapOrders(this IEndpointRouteBuilder group, string path) =>
                group.MapGet(List, path);
            static void MapGet(this IEndpointRouteBuilder group, Delegate handler, string path = "") {
                group.MapGet(path, handler);
            }
            static void List() {}
        }
    """
    code = code_of({"Program.cs": program, "Routes.cs": routes})
    (site,) = code.calls("csharp", "*.MapGet")
    found = [
        (each.receiver.made_by[0].argument(0).text, each.argument(0).text)
        for each in site.contexts(lambda s: [s.receiver])
    ]
    assert found == [("/v1", "/orders"), ("/v2", "/all")]
