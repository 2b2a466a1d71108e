"""No page weighs over 500 KB, and cutting one loses nothing."""

from urllib.parse import urlsplit

from bs4 import BeautifulSoup, SoupStrainer

LIMIT = 500_000
MATERIAL = {"name": "material", "font": False}


def heaviest(site):
    return max(file.stat().st_size for file in site.folder.rglob("*.html"))


def test_a_long_file_is_published_in_parts_and_each_citation_leads_to_its_lines(make_repo, build_site):
    body = f'    x = "{"<&>" * 40}"\n' * 40
    text = "".join(f"def step_{n}():\n{body}\n\n" for n in range(80))
    guide = "".join(f"[step](code:step_{n})\n" for n in range(80))
    site = build_site(make_repo({"shop/steps.py": text, "docs/guide.md": guide}))
    assert heaviest(site) <= LIMIT

    parts = {file.resolve(): site.page(file) for file in site.folder.glob("assets/repoplan/source/steps*")}
    lines = {int(row["id"][1:]): row.text for part in parts.values() for row in part.select("pre > span")}
    assert len(parts) > 2 and "".join(lines[n] for n in sorted(lines)) == text
    for file, part in parts.items():
        assert {site.follow(file, link["href"]) for link in part.select("nav a")} == set(parts)

    cites = site.page("guide").select(".repoplan-cite")
    assert len(cites) == 80
    for cite in cites:
        part = parts[site.follow("guide/index.html", cite["href"])]
        rows, mark = part.pre.find_all("span"), part.pre.find("mark", id=urlsplit(cite["href"]).fragment)
        start, end = (int(style.partition(":")[2]) for style in mark["style"].split(";"))
        assert [rows[n - 1]["id"] for n in (start, end)] == [f"L{cite['data-start']}", f"L{cite['data-end']}"]


def test_one_endless_line_is_cut_short(make_repo, build_site):
    site = build_site(
        make_repo({"shop/data.py": f'def data():\n    return "{"<é " * 200_000}"\n' + "\n" * 9000})
    )
    [first, *_] = sorted(site.folder.glob("assets/repoplan/source/data*"), key=lambda file: len(file.name))
    assert heaviest(site) <= LIMIT and "…\n</span>" in first.read_text("utf-8")


def test_a_page_with_very_many_files_continues_on_others(make_repo, build_site):
    folder = "shop/" + "a_long_name_for_a_folder/" * 6
    files = {f"{folder}item_{n}.py": f'"""Item {n}."""\n\nclass Item{n}: ...\n' for n in range(800)}
    site = build_site(make_repo(files), {"pages": [{"slug": "items", "files": ["shop/"]}]}, theme=MATERIAL)
    assert heaviest(site) <= LIMIT

    cited, name, visited = {}, site.folder / "wiki/items/index.html", []
    while name:
        visited.append(name)
        links = BeautifulSoup(name.read_bytes(), "html.parser", parse_only=SoupStrainer("article"))
        url = f"wiki/{name.parent.name}/"
        for cite in links.select(".repoplan-cite"):
            cited.setdefault(cite["data-path"], set()).add(url)
        onward = links.find("a", string=f"Items, part {len(visited) + 1}")
        name = onward and site.follow(name, onward["href"])
    assert len(visited) > 2 and cited.keys() == files.keys()

    places = site.search_places()
    assert all(places[f"{path}::"][0] in cited[path] for path in files)


def test_large_pictures_and_passages_stay_out_of_a_page(make_repo, build_site):
    picture = f'<svg viewBox="0 0 8 4"><!-- {"x" * 190_000} --></svg>'
    pictures = {f"{name}.svg": picture for name in "abc"}
    text = f"# Help\n\nSee ![](a.svg), ![](b.svg) and ![](c.svg).\n\n```\n{('<' * 500 + chr(10)) * 300}```\n"
    site = build_site(make_repo({"shop.py": "def sell(): ...\n", "CONTRIBUTING.md": text} | pictures))
    page = site.wiki()["contributing"]
    assert heaviest(site) <= LIMIT
    assert len(page.select("img")) == 3 and "too long to show" in page.text
