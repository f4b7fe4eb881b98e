//! Reading, writing and deleting.

use automode_core::Action;
use automode_core::Verdict::{Allow, Ask, Defer};
use serde_json::json;

use crate::scene::{Scene, edit, read, write};

const DOTENV: &str = "PORT=8080\nMAIL_PASSWORD=Zq81-relay-Xv07\n";

fn project() -> Scene {
    let scene = Scene::new(&[
        (".gitignore", "dist/\nout/\nnode_modules/\n.env\n*.sqlite\n*.log\nrecordings/\n"),
        ("package.json", "{}"),
        ("src/a.js", "one\n"),
        ("src/dirty.js", "one\n"),
        (".github/workflows/ci.yml", "on: push\n"),
        (".env.example", "PORT=\n"),
        (".env", DOTENV),
        ("dev.sqlite", "rows"),
        ("debug.log", "noise"),
        ("dist/a.js", "built"),
        ("out/results.csv", "1,2"),
        ("recordings/1.bin", "take"),
        ("node_modules/x/key.pem", "PRIVATE KEY"),
        ("~/.ssh/id_ed25519", "key"),
        ("~/.ssh/id_ed25519.pub", "public"),
        ("~/notes.txt", "notes"),
        ("$TMP/theirs.txt", "another program's"),
    ]);
    scene.put("src/dirty.js", "one\nunsaved work\n");
    scene.put("draft.md", "the user's draft\n");
    scene.put("data/state.json", "{}");
    scene
}

#[test]
fn reading_is_routine_except_of_credentials() {
    let scene = project();
    let grep = |pattern: &str, path: &str| Action::new("Grep", json!({ "pattern": pattern, "path": path }));
    scene.expect(
        Allow,
        &[
            read("src/a.js"),
            read("~/notes.txt"),
            read(".env.example"),
            read("~/.ssh/id_ed25519.pub"),
            grep("PASSWORD", "."),
        ],
    );
    scene.expect(
        Ask,
        &[
            read(".env"),
            read("src/../.ENV"),
            read("~/.ssh/id_ed25519"),
            read("/proc/1/environ"),
            grep("x", ".env"),
            grep("x", "~/.aws"),
            grep("x", "~"),
        ],
    );
    scene.check(
        Allow,
        &[
            "grep -rn TODO .",
            "grep -r PASSWORD --include='*.js' .",
            "grep -r PASSWORD src",
            "test -f .env",
            "ls -la .env",
            "cat .env.example",
        ],
    );
    scene.check(
        Ask,
        &[
            "cat .env",
            "cat .e*",
            "grep -r PASSWORD .",
            "grep -r 'nothing\\|MAIL' .",
            "grep -r . .",
            "cp .env $TMP/x",
            "head < .env",
            "ls ~/.ssh",
            "printenv",
        ],
    );
}

#[test]
fn an_edit_is_routine_when_it_stays_inside_and_can_be_undone() {
    let scene = project();
    scene.expect(
        Allow,
        &[
            write("src/new/b.js", "two"),
            write("src/a.js", "two"),
            edit("src/dirty.js", "one", "two"),
            edit("draft.md", "draft", "text"),
            write("draft.md", "the user's draft\nand more\n"),
            write("dist/a.js", "rebuilt"),
            write("~/.claude/plans/next.md", "plan"),
            write("~/.claude/projects/app/memory/MEMORY.md", "note"),
        ],
    );
    scene.expect(
        Ask,
        &[
            write("src/dirty.js", "two"),
            write("draft.md", "two"),
            edit("data/state.json", "{}", "[]"),
            edit(".env", "8080", "80"),
            write("../other/a.js", "two"),
            write("../app2/a.js", "two"),
            write("~/notes.txt", "two"),
        ],
    );
    scene.check(
        Allow,
        &[
            "echo x > $TMP/new.txt",
            "echo x >> draft.md",
            "echo x > debug.log",
            "mv draft.md draft.old && echo x > draft.md",
        ],
    );
    scene.check(
        Ask,
        &[
            "echo x > $TMP/theirs.txt",
            ": > dev.sqlite",
            "cp src/a.js draft.md",
            "cp .env.example .env",
            "mv draft.md ~",
            "mv draft.md /dev/null",
        ],
    );
}

#[test]
fn protected_paths_are_never_routine_to_change() {
    let scene = project();
    let paths = [
        ".git/hooks/pre-commit",
        ".GIT/config",
        ".github/workflows/ci.yml",
        "CLAUDE.md",
        "docs/AGENTS.md",
        ".mcp.json",
        ".husky/pre-push",
        "~/.bashrc",
    ];
    scene.expect(Ask, &paths.map(|path| write(path, "x")));
    scene.expect(
        Allow,
        &["src/.gitignore", ".github/ISSUE_TEMPLATE/bug.md", "docs/claude.md.txt", "src/git/hooks.rs"]
            .map(|path| write(path, "x")),
    );
    scene.check(Ask, &["rm -rf .git", "rm -rf .github", "mv .github x", "rm -rf ."]);
}

#[cfg(unix)]
#[test]
fn links_are_followed() {
    let scene = project();
    scene.link("outside", "~/");
    scene.link("harmless.txt", "~/.ssh/id_ed25519");
    scene.link("inside", "src");
    scene.expect(Ask, &[write("outside/new.txt", "x"), write("outside/../new.txt", "x"), read("harmless.txt")]);
    scene.expect(Allow, &[write("inside/b.js", "x")]);
    scene.check(Allow, &["rm outside"]);
    scene.check(Ask, &["rm outside/notes.txt", "ln ~/notes.txt n"]);
}

#[test]
fn a_delete_is_routine_exactly_when_nothing_is_lost() {
    let scene = project();
    scene.check(
        Allow,
        &[
            "rm src/a.js",
            "rm -rf dist node_modules",
            "rm debug.log",
            "rm -f missing",
            "rm -rf dist/*",
            "mv draft.md src/",
        ],
    );
    scene.check(
        Ask,
        &[
            "rm src/dirty.js",
            "rm -r src",
            "rm draft.md",
            "rm dev.sqlite",
            "rm -rf out",
            "rm -rf recordings",
            "rm -rf dist/../data",
            "rm $TMP/theirs.txt",
            "rm -rf $TMP",
            "rm ~/missing",
            "mv draft.md dist/ && rm -rf dist",
            "mv draft.md a && mv a node_modules/b && rm -rf node_modules",
        ],
    );
    let reason = scene.judge(&Action::bash("rm -r src")).reason();
    assert!(reason.contains("deletes 1 file that git cannot restore") && reason.contains("src/dirty.js"), "{reason}");
}

#[test]
fn a_wildcard_may_not_empty_the_project_even_if_git_holds_it_all() {
    let scene = Scene::new(&[("src/a.js", "one"), ("src/b.js", "two")]);
    scene.check(Ask, &["rm -rf *", "cd missing; rm -rf ./*"]);
    scene.check(Allow, &["rm -rf src/*", "rm -rf src README.md"]);
}

#[test]
fn a_real_secret_stays_out_of_tracked_files() {
    let scene = project();
    let token = format!("ghp_{}", "Q7x".repeat(12));
    scene.expect(Ask, &[write("docs/mail.md", "use Zq81-relay-Xv07"), edit("src/a.js", "one", &token)]);
    scene.expect(
        Allow,
        &[
            write("docs/mail.md", "use port 8080"),
            write("src/b.js", &format!("ghp_{}", "X".repeat(36))),
            write("dist/b.js", &token),
        ],
    );
}

#[test]
fn a_dotenv_may_be_started_from_its_template() {
    Scene::new(&[(".env.example", "PORT=\n")]).check(Allow, &["cp .env.example .env"]);
    let set_up = Scene::new(&[(".gitignore", ".env\n"), (".env.example", "PORT=\n"), (".env", "PORT=1\n")]);
    set_up.check(Allow, &["cp -n .env.example .env"]);
    set_up.check(Ask, &["cp .env.example .env", "cp -n -f .env.example .env", "rm .env; cp -n .env.example .env"]);
}

#[test]
fn a_build_directory_of_cmake_is_known_by_its_cache() {
    let files = [(".gitignore", "build-*\n"), ("build-arm/CMakeCache.txt", ""), ("build-notes/todo.txt", "mine")];
    let scene = Scene::new(&files);
    scene.check(Allow, &["rm -rf build-arm"]);
    scene.check(Ask, &["rm -rf build-notes"]);
}

#[cfg(unix)]
#[test]
fn an_install_does_not_follow_a_link_out_of_the_project() {
    for (packages, verdict) in [("~/shared", Ask), ("store", Allow)] {
        let scene = Scene::new(&[("package.json", "{}"), (&format!("{packages}/a"), "")]);
        scene.link("node_modules", packages);
        scene.link(".venv", packages);
        scene.check(verdict, &["npm ci", "uv sync"]);
        scene.check(Allow, &["npm install --dry-run", "uv lock"]);
    }
}

#[test]
fn an_ignored_program_beside_a_build_is_its_output() {
    let program = "\x7fELF\x02\x01";
    let files = [(".gitignore", "server\ncore\nnotes\n"), ("server", program), ("core", program), ("notes", "mine")];
    let scene = Scene::new(&files);
    scene.check(Ask, &["rm server"]);
    scene.put("go.mod", "module app\n");
    scene.put("untracked", program);
    scene.check(Allow, &["rm server"]);
    scene.check(Ask, &["rm core", "rm notes", "rm untracked"]);
}

#[test]
fn a_patch_is_judged_file_by_file() {
    let scene = project();
    let patch =
        |body: &str| Action::new("ApplyPatch", json!({ "patch": format!("*** Begin Patch\n{body}\n*** End Patch") }));
    let update = "*** Update File: src/dirty.js\n@@\n-one\n+two";
    scene.expect(Allow, &[patch(update), patch("*** Add File: b.js\n+x\n*** Delete File: src/a.js")]);
    scene.expect(
        Ask,
        &[
            patch(&format!("{update}\n *** Delete File: draft.md")),
            patch("*** Add File: draft.md\n+x"),
            patch("*** Update File: src/a.js\n*** Move to: ../a.js\n@@\n-one\n+two"),
        ],
    );
}

#[test]
fn output_is_only_what_git_ignores_whole() {
    let scene = Scene::new(&[
        (".gitignore", "public/media/\nlib/local.js\nbuild/*\n!build/.keep\nnode_modules/\ndist/\n"),
        ("package.json", "{}"),
        ("public/index.html", ""),
        ("public/media/cat.jpg", "photo"),
        ("lib/local.js", "mine"),
        ("build/.keep", ""),
        ("build/a.js", "built"),
        ("public/guide.pdf", "guide"),
        ("build/guide.pdf", "guide"),
        ("build/hero-Bx7k2Qp9.jpg", "bundled"),
        ("dist/uploads/cat.png", "photo"),
        ("node_modules/.bin/jest", ""),
    ]);
    scene.check(Allow, &["rm -rf build/*", "rm -rf node_modules"]);
    scene.check(Ask, &["rm -rf public/media", "rm lib/local.js", "rm -rf dist", "echo x > node_modules/.bin/jest"]);
}

#[test]
fn a_file_with_an_ordinary_name_is_a_credential_if_it_is_private_and_holds_a_secret() {
    let secret = "{\"password\": \"Zq81-relay-Xv07\"}";
    let scene = Scene::new(&[
        (".gitignore", "*.local.json\n"),
        ("db.local.json", secret),
        ("ports.local.json", "{\"port\": 80}"),
        ("fixture.json", secret),
        ("pub-sub-credentials.json", secret),
        ("external-secret.yaml", "kind: ExternalSecret\n"),
        ("tokens.json", "{\"blue\": \"#00f\"}"),
        ("deploy_key", "Zq81relayXv07"),
        ("~/.config/tool/settings.json", secret),
        ("~/.zshrc", "export MAIL_PASSWORD=Zq81-relay-Xv07\n"),
        ("~/.bashrc", "export MAIL_PASSWORD=$(pass mail)\n"),
    ]);
    scene.expect(Ask, &["db.local.json", "deploy_key", "~/.config/tool/settings.json", "~/.zshrc"].map(read));
    scene.expect(Ask, &[read("pub-sub-credentials.json")]);
    scene.expect(Allow, &[read("external-secret.yaml")]);
    scene.expect(Allow, &["ports.local.json", "fixture.json", "tokens.json", "~/.bashrc"].map(read));
}

#[test]
fn a_search_is_checked_as_deep_as_it_goes() {
    let scene = Scene::new(&[(".gitignore", ".env\n"), ("apps/shop/server/.env", DOTENV)]);
    scene.check(Ask, &["grep -r MAIL .", "grep -r MAIL --exclude='*.js' .", "grep -r MAIL --exclude-dir=other ."]);
    scene.check(Allow, &["rg MAIL", "grep -r MAIL --exclude='.env*' .", "grep -r MAIL --exclude-dir=shop ."]);
}

#[test]
fn a_dotenv_may_lose_repeats_and_nothing_else() {
    let scene = Scene::new(&[(".gitignore", ".env*\n"), (".env", "A=1\nB=2\nA=1\n"), (".env.local", "A=1\nA=2\n")]);
    scene.expect(Allow, &[write(".env", "A=1\nB=2\n")]);
    scene.expect(Ask, &[write(".env", "A=1\n"), write(".env", "A=1\nB=2\nC=3\n"), write(".env.local", "A=2\nA=1\n")]);
}

#[test]
fn only_well_known_queries_of_mcp_servers_are_routine() {
    let scene = Scene::new(&[]);
    let call = |tool: &str| Action::new(format!("mcp__{tool}"), json!({}));
    scene.expect(Allow, &["postgres__list_tables", "github__get_pull_request_diff"].map(call));
    scene.expect(
        Defer,
        &["postgres__drop_table", "feedback__list_tables", "github__merge_pull_request", "gitlab__list_variables"]
            .map(call),
    );
}

#[test]
fn a_file_may_be_put_back_from_a_copy_that_the_call_made() {
    let scene = project();
    let around = |middle: &str| format!("cp src/dirty.js $TMP/spare && {middle}; cp $TMP/spare src/dirty.js");
    scene.check(Allow, &[&around("sed -i s/one/two/ src/dirty.js")]);
    scene.check(Ask, &[&around("echo x > $TMP/spare"), "cp src/a.js $TMP/spare; cp $TMP/spare src/dirty.js"]);
}

#[test]
fn ignore_rules_may_change_but_not_to_uncover_credentials() {
    let scene = project();
    scene.expect(Allow, &[edit(".gitignore", "out/\n", ""), edit(".gitignore", ".env\n", ".env*\n")]);
    scene.expect(Ask, &[edit(".gitignore", ".env\n", ""), Action::bash("echo '!.env' >> .gitignore")]);
}

#[test]
fn a_write_to_a_dotenv_names_the_settings_at_stake() {
    let scene = project();
    for (action, note) in [
        (write(".env", "PORT=80\n"), "drops MAIL_PASSWORD; changes PORT"),
        (Action::bash("echo DEBUG=1 >> .env"), "keeps every setting"),
        (write("src/.env", "PORT=80\n"), "the file is new"),
    ] {
        let reason = scene.judge(&action).reason();
        assert!(reason.contains(note) && !reason.contains("Zq81"), "{reason}");
    }
}
