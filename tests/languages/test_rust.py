import pytest

from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.languages.parser import read_facts

SHOP = """
    pub struct Item { pub next: Option<Box<Item>> }
    pub struct Other;
    pub struct Pair(pub Other, pub Item);
    pub struct Holder<T> { held: T }
    pub enum Slot { Empty, Full(Other, Item), Named { item: Item } }
    pub type Outcome<T> = std::result::Result<T, Other>;
    impl Item {
        pub fn new() -> Self { todo!() }
        pub fn price(&self) {}
    }
    impl Other { pub fn price(&self) {} }
    impl<T> Holder<T> { pub fn get(&self) -> &T { &self.held } }
    pub fn load() -> Outcome<Item> { todo!() }
    pub fn each<F>(n: u8, f: F) where F: FnMut(&Item) {}
"""


def test_definitions_have_lines_docs_signatures_and_visibility(graph_of):
    found = graph_of(
        {
            "src/lib.rs": """
        //! The shop.

        /// Holds items.
        #[derive(Debug)]
        pub struct Cart<'a> {
            /// Who it is for.
            pub owner: &'a str,
            size: u8,
        }

        impl Cart<'_> {
            pub(crate) fn total(&self) -> u8 {
                0
            }
        }

        pub enum Size { Small, Exact(u8) }

        #[cfg(test)]
        mod tests {
            #[test]
            fn adds() {}
        }
    """
        }
    )
    symbols = found.graph.defined_in("src/lib.rs")
    assert [s.qualname for s in symbols if s.public] == [
        "Cart",
        "Cart.owner",
        "Size",
        "Size.Small",
        "Size.Exact",
    ]
    assert [s.qualname for s in symbols if not s.public] == ["Cart.size", "Cart.total", "tests", "tests.adds"]
    docs = [found.symbol(tail).doc for tail in ("lib.rs", "Cart", "owner")]
    assert docs == ["The shop.", "Holds items.", "Who it is for."]
    assert (found.lines("Cart"), found.lines("total")) == ((4, 9), (12, 14))
    assert found.symbol("total").signature == "pub(crate) fn total(&self) -> u8"
    assert (found.symbol("tests").decorators, found.symbol("adds").decorators) == (
        ("#[cfg(test)]",),
        ("#[test]",),
    )


@pytest.mark.parametrize(
    "code",
    [
        "(i: &mut Item) { i.next.as_ref().unwrap().price() }",
        "(i: Arc<Mutex<Item>>) { i.clone().lock().unwrap().price() }",
        "() { Box::new(Item::new()).price() }",
        "() { Item::default().price() }",
        "() { load()?.price() }",
        "() { let i = match load() { Ok(i) => i, Err(e) => return }; i.price() }",
        "() { let Ok(i) = load() else { return }; i.price() }",
        "() { let i: Other = x(); let i = Item::new(); i.price() }",
        "(i: Item, o: Option<Other>) { if let Some(i) = o {} else { i.price() } }",
        "(s: Slot) { match s { Slot::Full(_, i) if i.price() => {}, _ => {} } }",
        "(s: Slot) { if let Slot::Named { item } = &s { item.price() } }",
        "(p: Pair) { p.1.price() }",
        "(Pair(_, i): Pair) { i.price() }",
        "(all: &[Item]) { for (_, i) in all[1..].iter().enumerate() { i.price() } }",
        "(all: Vec<Item>) { all.iter().filter(|i| true).for_each(|i| i.price()) }",
        "(m: HashMap<Other, Item>) { m.get(&k).map(|i| i.price()); }",
        "(all: impl Iterator<Item = Item>) { while let Some(i) = all.next() { i.price() } }",
        "() { each(1, |i| i.price()) }",
        "(h: Holder<Item>) { h.get().price() }",
        "(shop: Other) { shop::Item::new().price() }",
        '(i: Item) { println!("{} {x}", i.price(), x = 1); }',
        "(all: Vec<Item>, i: Other) { assert!(all.iter().all(|i| vec![i.price(); 2])); }",
    ],
)
def test_a_receiver_is_found_by_its_type(graph_of, code):
    found = graph_of({"src/shop.rs": SHOP, "src/lib.rs": f"mod shop;\nuse shop::*;\nfn run{code}\n"})
    assert found.targets("run") - {"Item.new", "load", "each", "Holder.get"} == {"Item.price"}


@pytest.mark.parametrize(
    "code",
    [
        "() { let i: Item = x(); let i = unknown(); i.price() }",
        "(r: Outcome<Item>) { r.map_err(|e| e.price()); }",
        "(r: Result<Item, io::Error>) { if let Err(e) = r { e.price() } }",
        "(load: fn()) { load() }",
        "() { load!(); quote!(load()); }",
    ],
)
def test_nothing_is_called_by_name_alone(graph_of, code):
    assert graph_of({"src/lib.rs": f"{SHOP}\n    fn run{code}\n"}).targets("run") == set()


def test_traits_give_default_methods_bounds_and_overrides(graph_of):
    found = graph_of(
        {
            "src/lib.rs": """
        mod disk;
        pub trait Store { fn put(&self); fn put_all(&self) { self.put() } }
        pub struct Disk { size: u8 }
        struct Cache<S> { inner: S }
        impl<S> Cache<S> where S: Store + Clone { fn flush(&self) { self.inner.put() } }
        fn direct(d: Disk) { d.put(); d.put_all(); d.size(); }
        fn dynamic(s: Box<dyn Store + Send>) { s.put() }
    """,
            "src/disk.rs": """
        use crate::Disk;
        impl super::Store for Disk { fn put(&self) {} }
        impl Disk { pub fn size(&self) -> u8 { 0 } }
    """,
        }
    )
    assert found.targets("direct") == {"Disk.put", "Store.put_all", "Disk.size"}
    assert [found.targets(name) for name in ("flush", "dynamic", "put_all")] == [{"Store.put"}] * 3
    assert found.targets("Disk", "inherits") == {"Store"}
    assert found.targets("Disk.put", "overrides") == {"Store.put"}


def test_an_impl_for_an_outside_type_adds_nothing_to_its_namesake(graph_of):
    code = (
        "struct Error;\nimpl From<Error> for io::Error { fn from(e: Error) {} }\nfn run() { Error::from(1); }"
    )
    found = graph_of({"src/lib.rs": code})
    assert (found.symbol("from").qualname, found.targets("run")) == ("io.Error.from", set())


def test_modules_are_found_in_every_layout(graph_of):
    found = graph_of(
        {
            "Cargo.toml": '[package]\nname = "shop"\n[[bin]]\nname = "shop"\npath = "app/start.rs"\n',
            "app/start.rs": """
        mod a;
        mod parse;
        #[path = "../elsewhere/odd.rs"]
        mod renamed;
        mod inline { pub mod leaf; pub fn near() { super::top() } }
        pub use parse::parse;
        use a::{self as first, b::{deep as other}};
        fn top() {}
        fn main() { first::flat(); other(); parse(); renamed::odd(); inline::leaf::green(); }
    """,
            "app/a.rs": "pub mod b;\npub fn flat() {}\n",
            "app/a/b/mod.rs": "pub fn deep() { super::flat(); super::super::top(); crate::parse(); }\n",
            "app/parse.rs": "pub fn parse() {}\nmod tests { use super::*; fn works() { parse() } }\n",
            "app/inline/leaf.rs": "pub fn green() { crate::inline::near() }\n",
            "elsewhere/odd.rs": "pub fn odd() {}\n",
        }
    )
    assert found.targets("main") == {"flat", "deep", "parse", "odd", "green"}
    assert found.targets("deep") == {"flat", "top", "parse"}
    assert [found.targets(name) for name in ("works", "near", "green")] == [
        {"parse"},
        {"top"},
        {"inline.near"},
    ]
    assert len(found.targets("start.rs", "imports")) == 5


def test_a_glob_inside_a_function_stays_there(graph_of):
    code = """
        enum A { X }
        enum B { X }
        fn first(a: u8) { use A::*; match a { X => {} } }
        fn second() { use self::B::*; X; }
    """
    found = graph_of({"src/lib.rs": code})
    assert (found.targets("first", "uses") - {"A"}, found.targets("second", "uses") - {"B"}) == (
        {"A.X"},
        {"B.X"},
    )


def test_crates_are_found_through_the_workspace(graph_of):
    found = graph_of(
        {
            "Cargo.toml": '[workspace]\n[workspace.dependencies]\nshop-core = { path = "core" }\n',
            "core/Cargo.toml": '[package]\nname = "shop-core"\n',
            "core/src/lib.rs": "mod inner;\npub use inner::*;\n",
            "core/src/inner.rs": "pub fn open() {}\n",
            "tax/Cargo.toml": '[package]\nname = "shop-tax"\n[lib]\npath = "tax.rs"\n',
            "tax/tax.rs": "pub fn rate() {}\n",
            "log/Cargo.toml": '[package]\nname = "log"\n',
            "log/src/lib.rs": "pub fn flush() {}\n",
            "template/Cargo.toml": "[package]\nname = {{name}}\n",
            "app/Cargo.toml": """
        [package]
        name = "app"
        [dependencies]
        shop-core.workspace = true
        log = "0.4"
        [target.'cfg(unix)'.dependencies]
        levy = { package = "shop-tax", path = "../tax" }
    """,
            "app/src/lib.rs": "pub extern crate levy as tax;\n",
            "app/src/main.rs": "use shop_core::open;\nfn main() { open(); app::tax::rate(); log::flush() }\n",
        }
    )
    assert found.ids("main") == {"core/src/inner.rs::open", "tax/tax.rs::rate"}


def test_macros_are_called_and_may_hold_items(graph_of):
    code = """
        macro_rules! gated { ($($i:item)*) => {} }
        gated! {
            pub fn open() {}
        }
        fn run() { gated!(); open() }
    """
    found = graph_of({"src/lib.rs": code})
    assert (found.targets("run"), found.lines("open")) == ({"gated", "open"}, (3, 3))


def test_a_vec_holds_what_its_macro_lists(graph_of):
    source = "struct A;\nimpl A { fn go(&self) {} }\nfn run(a: A) { let all = vec![a]; all[0].go() }\n"
    found = graph_of({"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": source})
    assert found.targets("run") == {"A.go"}


def test_code_in_macros_gives_the_same_facts_every_time():
    body = "let v = vec![A::new(c), B::new(d)]; v[0].go();"
    source = "".join(f"fn f{number}() {{ {body} }}\n" for number in range(300))
    first, *others = (read_facts(source, language_named("rust")) for _ in range(5))
    assert all(facts == first for facts in others)
