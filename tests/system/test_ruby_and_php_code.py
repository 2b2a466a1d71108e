"""The values and outside names of Ruby and PHP."""

import pytest

from mkdocs_repoplan.languages.lowering.terms import EXPORTED
from mkdocs_repoplan.system.code.expression import Expression


def noted(code, family):
    """Return the texts that are passed to `Log.note`."""
    sites = [
        each for site in code.calls(family, "Log.note") for each in site.contexts(lambda s: [s.argument(0)])
    ]
    return [text for site in sites for text in site.argument(0).texts]


@pytest.mark.parametrize(
    ("statement", "texts"),
    [
        ('Log.note "#{Paths::BASE}/a/#{unknown}"', ["/v1/a/…"]),
        ("Log.note Paths.under(:a)", ["/v1/a"]),
        ('Log.note Box.new("x").label', ["x!"]),
        ("Log.note Paths::TABLE[:two]", ["2"]),
        ("%i[a b].freeze.each { |name| Log.note name }", ["a", "b"]),
        ("Log.note(<<~ONE + <<~TWO)\n#{Paths::BASE}\nONE\nb\nTWO\n", ["\n/v1\n\nb\n"]),
        ('name = case unknown when 1 then "a" else "b" end\nLog.note name', ["a", "b"]),
        ('Paths::TABLE.each { |key, value| Log.note "#{key}=#{value}" }', ["one=1", "two=2"]),
        ("Log.note unknown", []),
    ],
)
def test_a_ruby_text_keeps_its_value_across_files(code_of, statement, texts):
    constants = """
        module Paths
          BASE = "/v1".freeze
          TABLE = { one: "1", :two => "2" }
          def self.under(name, root = BASE)
            "#{root}/#{name}"
          end
        end
        class Box
          def initialize(label)
            @label = label + "!"
          end
          def label = @label
        end
    """
    assert noted(code_of({"paths.rb": constants, "app.rb": statement}), "ruby") == texts


def test_a_bare_ruby_call_is_named_after_the_outside_base(code_of):
    code = code_of(
        {
            "record.rb": "class Record < Orm::Base; end",
            "boat.rb": """
                class Boat < Record
                  has_many :oars, :through => :locks, "a" => "b" do
                    ENV["DEPTH"] || 3 unless dry?
                  end
                  def self.afloat = where(sunk: false).first
                  def sink = update(sunk: true)
                  def wreck = sink
                end
            """,
        }
    )
    names = [value.name for site in code.sites_of(code.files["boat.rb"]) for value in site.callee.outside]
    assert names == [
        *("Orm.Base.has_many", "Orm.Base.dry?", "ENV"),
        *("Orm.Base.where", "Orm.Base.where().first", "Orm.Base().update"),
    ]
    (site,) = code.calls("ruby", "Orm.Base.has_many")
    assert (site.argument(0).text, site.keyword("through").text) == ("oars", "locks")
    assert site.argument(1).get("a").text == "b"
    assert site.argument(-1).functions
    (read,) = code.calls("ruby", "ENV")
    assert (read.conditions, read.fallback.literals, read.enclosing) == (["not dry?"], [3], [site])


@pytest.mark.parametrize(
    ("statement", "texts"),
    [
        ('Log::note(Paths::BASE . "/a/{$unknown}");', ["/v1/a/…"]),
        ("Log::note(Paths::under(name: 'a\\new'));", ["/v1/a\\new"]),
        ("Log::note((new Paths('x'))->label);", ["x"]),
        ("Log::note(Side::Port->value);", ["port"]),
        ("foreach (['a' => 'b'] as $key => $value) { Log::note($key . $value); }", ["ab"]),
        ("$all = ['a']; $all[] = 'b'; foreach ($all as $one) Log::note($one);", ["a", "b"]),
        ("Log::note(<<<SQL\na\nb\nSQL);", ["a\nb"]),
        ("Log::note(app(Paths::class)->under('', 'a'));", ["/a"]),
        ("foreach (array_merge(['a'], ['b']) as $one) Log::note($one);", ["a", "b"]),
        ("Log::note(unknown());", []),
    ],
)
def test_a_php_text_keeps_its_value_across_files(code_of, statement, texts):
    constants = """<?php
        namespace App;
        enum Side: string { case Port = 'port'; }
        class Paths {
            const BASE = '/v1';
            function __construct(public string $label) {}
            static function under($root = self::BASE, $name = '') { return "$root/$name"; }
        }
    """
    code = code_of({"Paths.php": constants, "app.php": f"<?php use App\\{{Paths, Side}};\n{statement}"})
    assert noted(code, "php") == texts


def test_php_names_outside_things_by_their_namespaces(code_of):
    code = code_of(
        {
            "Boat.php": """<?php
                namespace App;
                use Orm\\Model as Base;
                use Orm\\Mapping as Map;
                #[Map\\Table(name: 'boats')]
                class Boat extends Base {
                    #[Map\\Column] protected $table = 'boats';
                    function twin() { return $this->hasOne(Boat::class); }
                    static function afloat() { return static::where('sunk', 0)->first(); }
                }
            """,
            "config.php": "<?php return ['depth' => env('DEPTH') ?: 3];",
        }
    )
    (boat,) = code.subclasses("php", "Orm.Model")
    assert boat.decorators[0].matches("Orm.Mapping.Table")
    assert boat.member("$table").decorators[0].matches("Orm.Mapping.Column")
    assert boat.member("$table").value.text == "boats"
    assert code.calls("php", "Orm.Model().hasOne")[0].argument(0).classes == [boat]
    assert code.calls("php", "Orm.Model.where().first")
    file = code.files["config.php"]
    exported = Expression(file, file.facts.assignments[file.facts.variables[EXPORTED][0]].value)
    assert exported.get("depth").made_by[0].fallback.literals == [3]
