import pytest

MODULE = {"go.mod": "module example.com/shop // the shop\n\ngo 1.23\n"}
SHOP = """
    package shop

    type Item struct{ Next *Item }
    type Other struct{}
    type Items []*Item
    type Maker func(n int) *Item
    type Alias = Item
    type Priced interface{ Cost() int }
    type Box[T any] struct{ held T }

    func (i *Item) Price() int { return 1 }
    func (Other) Price() int { return 2 }
    func (b *Box[T]) Get() T { return b.held }
    func pair() (other Other, item *Item) { return }
    func First[T any](all []T) T { return all[0] }
"""


def test_definitions_have_lines_docs_signatures_and_visibility(graph_of):
    found = graph_of(
        {
            "cart.go": """
        // Copyright the authors.

        // Package shop sells.
        package shop

        // Cart holds items.
        type Cart struct {
            Owner, note string // Who it is for.
        }

        const (
            // Small is small.
            Small = iota
            large
        )

        var _ = Cart{}

        // Total adds up.
        //go:noinline
        func (c *Cart) Total(tax int) (int, error) {
            return 0, nil
        }
    """
        }
    )
    names = [symbol.qualname for symbol in found.graph.defined_in("cart.go")]
    assert names == ["Cart", "Cart.Owner", "Cart.note", "Small", "large", "Cart.Total"]
    docs = [found.symbol(tail).doc for tail in ("cart.go", "Cart", "Owner", "Small", "Total")]
    assert docs == [
        "Package shop sells.",
        "Cart holds items.",
        "Who it is for.",
        "Small is small.",
        "Total adds up.",
    ]
    assert (found.lines("Cart"), found.lines("large"), found.lines("Total")) == ((7, 9), (14, 14), (21, 23))
    assert found.symbol("Cart").signature == "type Cart struct"
    assert found.symbol("Total").signature == "func (c *Cart) Total(tax int) (int, error)"
    assert [name for name in names if not found.symbol(name).public] == ["Cart.note", "large"]


@pytest.mark.parametrize(
    "code",
    [
        "(i *Item) { i.Next.Next.Price() }",
        "(all ...Item) { all[0].Price() }",
        "(a Alias) { a.Price() }",
        "() (i Item) { i.Price(); return }",
        "() { _, i := pair(); i.Price() }",
        "() { var o, i = Other{}, &Item{}; _ = o; i.Price() }",
        "() { var a, b Item; _ = a; b.Price() }",
        "() { new(Item).Price() }",
        "(x any) { if i, ok := x.(*Item); ok { i.Price() } }",
        "(x any) { switch v := x.(type) { case Other: _ = v\n case *Item: v.Price() } }",
        "(all Items) { for _, i := range all[1:] { i.Price() } }",
        "(m map[*Item]Other) { for i := range m { i.Price() } }",
        "(m map[Other]*Item) { i, _ := m[Other{}]; i.Price() }",
        "(c chan *Item) { select { case i := <-c: i.Price() } }",
        "(all iter.Seq[*Item]) { for i := range all { i.Price() } }",
        "(make_ Maker) { make_(1).Price() }",
        "(makers []Maker, n int) { makers[n](1).Price() }",
        "() { get := sync.OnceValue(func() *Item { return nil }); get().Price() }",
        "(i *Item) { { i := Other{}; _ = i }; i.Price() }",
        "(o Other) { func(o *Item) { o.Price() }(nil) }",
        "(Item Other, i Item) { i.Price() }",
        "(p unsafe.Pointer) { (*Item)(p).Price() }",
        "(b Box[*Item]) { b.Get().Price() }",
    ],
)
def test_a_receiver_is_found_by_its_type(graph_of, code):
    found = graph_of({**MODULE, "shop.go": SHOP, "use.go": f"package shop\nfunc use{code}\n"})
    assert found.targets("use") - {"pair", "Box.Get"} == {"Item.Price"}


def test_generic_functions_and_constraints_are_called(graph_of):
    use = "package shop\nfunc use[P Priced](all []P) { First[P](all); all[0].Cost() }\n"
    assert graph_of({**MODULE, "shop.go": SHOP, "use.go": use}).targets("use") == {"First", "Priced.Cost"}


def test_variables_conversions_and_literals_are_not_calls(graph_of):
    use = """
        package shop
        func use(pair func(), x out.T) { pair(); x.Price(); _ = Items{{Next: nil}}; Maker(nil) }
    """
    found = graph_of({**MODULE, "shop.go": SHOP, "use.go": use})
    assert found.targets("use") == set()
    assert found.targets("use", "uses") == {"Items", "Item.Next", "Maker"}


def test_the_shallowest_embedded_method_wins(graph_of):
    found = graph_of(
        {
            "types.go": """
        package shop
        type Deep struct{}
        type Left struct{ Deep }
        type Right struct{}
        type Both struct { Left; *Right }
        func promoted(b Both) { b.Run() }
        func spelled(b Both) { b.Left.Run() }
    """,
            "run.go": "package shop\nfunc (Deep) Run() {}\nfunc (r *Right) Run() {}\n",
        }
    )
    assert (found.targets("promoted"), found.targets("spelled")) == ({"Right.Run"}, {"Deep.Run"})
    assert found.symbol("Right.Run").parent == "types.go::Right"


def test_a_type_with_the_right_methods_satisfies_an_interface(graph_of):
    found = graph_of(
        {
            **MODULE,
            "api/api.go": """
        package api
        type Key int
        type Store interface { Put(a, b Key, each func(k Key), rest ...any) error }
    """,
            "disk.go": """
        package shop
        import "example.com/shop/api"
        type Disk struct{}
        type Near struct{}
        type Copy Disk
        func (d Disk) Put(x api.Key, y api.Key, f func(api.Key), z ...interface{}) (err error) { return }
        func (n Near) Put(x api.Key, y api.Key, f func(api.Key), z any) error { return nil }
    """,
        }
    )
    assert [found.targets(name, "inherits") for name in ("Disk", "Near", "Copy")] == [{"Store"}, set(), set()]
    assert found.targets("Disk.Put", "overrides") == {"Store.Put"}


def test_imports_follow_modules_replacements_and_package_names(graph_of):
    found = graph_of(
        {
            "go.mod": "module example.com/shop/v2\nreplace (\n\tother.org/tax v1.0.0 => ./fork\n)\n",
            "fork/go.mod": "module example.com/fork\n",
            "fork/tax.go": "package tax\nfunc Rate() {}\n",
            "tools/go.mod": 'module "example.com/tools"\r\n',
            "tools/tools.go": "package tools\nfunc Sharpen() {}\n",
            "go-yaml.v3/yaml.go": "package yaml\nfunc Load() {}\n",
            "go-yaml.v3/gen.go": "//go:build ignore\n\npackage main\nfunc Load() {}\n",
            "errors/errors.go": "package errors\nfunc New() {}\n",
            "dot/dot.go": "package dot\nfunc Plain() {}\n",
            "main.go": """
        package main
        import (
            "errors"
            . "example.com/shop/v2/dot"
            "example.com/shop/v2/go-yaml.v3"
            kit "example.com/tools"
            "other.org/tax"
        )
        func main() { yaml.Load(); kit.Sharpen(); tax.Rate(); Plain(); errors.New() }
    """,
        }
    )
    files = {"go-yaml.v3/yaml.go", "tools/tools.go", "fork/tax.go", "dot/dot.go"}
    assert {id.partition("::")[0] for id in found.ids("main.go::main")} == files
    assert found.targets("main.go", "imports") == files


def test_an_external_test_package_is_a_package_of_its_own(graph_of):
    found = graph_of(
        {
            **MODULE,
            "shop.go": "package shop\nfunc Open() { setup() }\nfunc setup() {}\n",
            "fixtures_test.go": "package shop_test\nfunc setup() {}\n",
            "shop_test.go": """
        package shop_test
        import "example.com/shop"
        func TestOpen() { setup(); shop.Open() }
    """,
        }
    )
    assert found.ids("TestOpen") == {"fixtures_test.go::setup", "shop.go::Open"}
    assert found.ids("Open") == {"shop.go::setup"}


def test_a_call_that_depends_on_the_platform_is_marked(graph_of):
    variants = {f"poll_{system}.go": "package shop\nfunc poll() {}\n" for system in ("linux", "windows")}
    found = graph_of({**variants, "run.go": "package shop\nfunc run() { poll() }\n"})
    assert (found.ids("run"), len(found.ids("run", certain=False))) == (set(), 2)
