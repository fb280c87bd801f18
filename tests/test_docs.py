"""The manual's examples run, it names every command and option, and its map of the code is true."""

import ast
import csv
import os
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import typer
from conftest import NEXTWORD
from serving import server
from xopen import xopen

import nextword
from nextword.cli import app

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)

SET_UP = "python3 -m venv "  # not run here: .ci/run installs from nothing
STAND_INS = {
    "pdftotext book.pdf -": "cat blogs.txt",  # not ours, and seldom installed
    # One request, in place of a server on a fixed port.
    "datasette model.db other.db": "datasette model.db other.db --get /-/nextword/home",
}
PHRASES = [
    *("I want to go", "I want to receive a lot of mail", "thanks for the walk", "thank you"),
    *("see you soon", "once upon a time", "she talked to us", "good ideas travel far"),
]


def prose(seed):
    choose = random.Random(seed).choices
    return "".join(f"{' and '.join(choose(PHRASES, k=3))}.\n" for _ in range(120))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with every file that an example names."""
    folder = tmp_path_factory.mktemp("examples")
    texts = "blogs.txt news.txt news.txt.xz letter.md notes/monday.txt"
    for seed, name in enumerate(texts.split()):
        (folder / name).parent.mkdir(exist_ok=True)
        with xopen(folder / name, "wt") as file:
            file.write(prose(seed))
    with zipfile.ZipFile(folder / "Coursera-SwiftKey.zip", "w") as archive:
        for locale in ("en_US", "de_DE"):
            archive.writestr(f"final/{locale}/{locale}.blogs.txt", prose(locale))
    with (folder / "reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("title", "body"), *zip(PHRASES, PHRASES, strict=True)])
    (folder / "query.sql").write_text("SELECT count(*) FROM ngrams")
    model = folder / "model.db"
    nextword.build([folder / "blogs.txt", folder / "news.txt"], model, keep_text=True)
    nextword.export(folder / "other.arpa.gz", model)
    return folder


class Reader:
    """Tries examples in the current folder. Each is free to write the model that it names."""

    def __init__(self, files, home):
        self.model, self.default = files / "model.db", home / "model.db"
        home.mkdir()
        shutil.copy(self.model, self.default)

    def python(self, code):
        if "nextword.export(" in code:
            Path("model.arpa").unlink(missing_ok=True)
        with nextword.Model(self.model) as model:
            exec(code, {"nextword": nextword, "model": model})

    def sh(self, code):
        for line in code.replace("\\\n", "").splitlines():
            if line.startswith("nextword serve"):
                options = [word for word in line.partition("#")[0].split()[2:] if word != "--open"]
                with server(self.default, *options) as client:
                    assert client.get("/").status_code == 200
            elif line.startswith("curl "):
                with server(self.default) as client:
                    line = line.replace("127.0.0.1:8001", client.base_url.netloc.decode())
                    assert '"word"' in self._run(f"{line} --fail --noproxy '*'")
            elif not line.startswith(SET_UP):
                self._prepare(line)
                self._run(line)

    def _prepare(self, line):
        assert "nextword download" not in line, "a test must not reach the internet"
        if "nextword build" in line:
            named = re.search(r"--db (\S+)", line)
            (Path(named[1]) if named else self.default).unlink(missing_ok=True)
        elif line.startswith("datasette "):
            Path("other.db").touch()
        elif line.startswith("nextword report") and "split/test" in line:
            shutil.copytree("notes", "split/test")

    def _run(self, line):
        command = line
        for written, stand_in in STAND_INS.items():
            command = command.replace(written, stand_in)
        program = command.split()[0]
        if program in ("curl", "sqlite3") and not shutil.which(program) and "CI" not in os.environ:
            pytest.skip(f"{program} is not on PATH")
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert result.returncode == 0, f"{line}\n{result.stderr}"
        if promise := re.search(r"# (?:now )?offers (\w+)", line):
            assert promise[1] in result.stdout.split()
        return result.stdout


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples_run(page, files, home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("PATH", str(Path(NEXTWORD).parent), prepend=os.pathsep)
    reader = Reader(files, home)
    for language, code in EXAMPLE.findall(PAGES[page]):
        getattr(reader, language)(code)


def test_every_command_and_option_is_mentioned():
    group = typer.main.get_command(app)
    shared = {"--db", "--json", "--csv", "--encoding", "--column", "--unit", "--match"}
    missing = [name for name in shared if not any(name in page for page in PAGES.values())]
    for name in group.list_commands(None):
        # Any other option counts only on a page that names its command.
        pages = " ".join(p for p in PAGES.values() if re.search(rf"(`|nextword ){name}\b", p))
        mentioned = shared | set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", pages))
        missing += [name] * (not pages)
        missing += [
            f"{name} {option.opts[0]}"
            for option in group.get_command(None, name).params
            if option.param_type_name == "option"
            and mentioned.isdisjoint(option.opts + option.secondary_opts)
        ]
    assert not missing, ", ".join(missing)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    layers = ["errors", "text", "db", "pipeline", "model", "explore", "commands"]
    upward = [
        (path, name)
        for place, layer in enumerate(layers)
        for path in [*ROOT.glob(f"{layer}/**/*.py"), *ROOT.glob(f"src/nextword/{layer}.py")]
        for name in imports(path)
        for package, part, *_ in [f"{name}.".split(".")]
        if package == "nextword" and part not in layers[: place + 1]
    ]
    assert upward == []
