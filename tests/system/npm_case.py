"""The TypeScript client's package, installed into an empty folder as its users would."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from harness import PATIENCE_SECONDS, SOURCE
from library_case import ART, PADDOCK, SHOP_SCRIPT, run, write_art

WEB = SOURCE / "client/web"
TOOLS = WEB / "node_modules/.bin"
FAIR = ART + "  - {script: shop.lua}\ncontrols: {buttons: [{name: open}]}\n"


class NpmCase:
    """For a SystemTest, whose setUpClass calls install_npm_package()."""

    @classmethod
    def install_npm_package(cls, packages):
        folder = tempfile.TemporaryDirectory(prefix="drover-npm-")
        cls.addClassCleanup(folder.cleanup)
        [package] = Path(packages).glob("*.tgz")
        cls.project = Path(folder.name)
        cls.installed = cls.project / "node_modules/drover-client"
        run("npm", "install", "--prefix", cls.project, "--no-audit", "--no-fund",
            "--prefer-offline", package)

    def run_node(self, script, *arguments, **env):
        node = self.run_program(shutil.which("node"), script, *arguments, status=None, env=env)
        self.assertEqual(node.popen.returncode, 0, node.stdout + node.stderr)
        return node.stdout

    def run_against_the_package(self, test, **env):
        script = self.project / f"{Path(test).stem}.mjs"
        run(TOOLS / "esbuild", WEB / "test" / test, "--bundle", "--platform=node", "--format=esm",
            "--external:drover-client", f"--outfile={script}")
        self.assertNotIn("package/src", script.read_text())
        return self.run_node(script, DROVER_SOURCE=str(SOURCE), **env)

    def write_readmes_example(self, name):
        readme = (self.installed / "README.md").read_text()
        (self.project / name).write_text(re.search(r"```js\n(.*?)```", readme, re.S)[1])
        return self.project / name

    def test_the_npm_package_has_the_projects_version_and_licence(self):
        manifest = json.loads((self.installed / "package.json").read_text())
        self.assertIn(manifest["version"], self.run_program("drover", "--version").stdout.split())
        self.assertEqual((self.installed / "LICENSE").read_text(), (SOURCE / "LICENSE").read_text())

    def test_the_npm_packages_readme_plays(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        said = self.run_node(self.write_readmes_example("dog.mjs"),
                             f"127.0.0.1:{server.listening['web_port']}")
        self.assertIn("barked at a sheep", said)
        self.assertTrue(server.wait_for_event("join")["encrypted"])
        server.wait_for_event("leave")

    def test_the_npm_package_passes_the_test_vectors(self):
        self.assertIn("agree with the C client's",
                      self.run_against_the_package("core/vectors.test.ts"))
        self.assertIn("as the vectors say", self.run_against_the_package("core/screens.test.ts"))

    def test_the_npm_package_has_rooms_chat_widgets_and_files(self):
        write_art(self.folder)
        self.write("shop.lua", SHOP_SCRIPT)
        server = self.serve(self.write("fair.yaml", FAIR), "--max-rooms", 4, "--password", "sesame")
        self.assertIn("a choice closes it", self.run_against_the_package(
            "package/client.test.ts", LINK=f"http://127.0.0.1:{server.listening['web_port']}/",
            KEY=server.listening["key"], PATIENCE_SECONDS=str(PATIENCE_SECONDS // 2)))

    def test_the_npm_packages_types_are_strict_and_need_no_dom(self):
        shutil.copy(WEB / "test/package/client.test.ts", self.project / "client.mts")
        run(TOOLS / "tsc", "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022",
            "--typeRoots", WEB / "node_modules/@types", "--types", "node",
            "client.mts", self.write_readmes_example("dog.mts"), cwd=self.project)

    def test_the_page_needs_no_more_than_the_npm_package_declares(self):
        for source in (WEB / "src").rglob("*.ts"):
            self.assertNotRegex(source.read_text(), r'from "[./]*package/', source)
        types = self.installed / json.loads((self.installed / "package.json").read_text())["types"]
        run(TOOLS / "tsc", "--project", self.write("tsconfig.json", json.dumps({
            "extends": str(WEB / "tsconfig.json"), "include": [str(WEB / "src")],
            "compilerOptions": {"paths": {"drover-client": [str(types)]}}})))
