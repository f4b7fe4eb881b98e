use crate::check;
use crate::support::Scratch;

#[test]
fn scripts_run_with_their_hooks_and_arguments() {
    let manifest = r#"{"config": {"out": "lib"}, "scripts": {"preclean": "rm a", "clean": "rm b", "postclean": "rm c",
        "again": "npm run clean -- d", "configured": "rm -r $npm_package_config_out"}}"#;
    check(
        &Scratch::new().file("package.json", format!("\u{feff}{manifest}")).dir("src"),
        &[
            ("npm run clean", "delete a; delete b; delete c"),
            ("cd src && yarn clean 'x; y'", "delete a; delete b; delete x; y; delete c"),
            ("pnpm again", "delete a; delete b; delete d; delete c"),
            ("bun run configured", "delete lib"),
            ("npm run other", "unknown"),
            ("npm run other --if-present", ""),
            ("npm run \"$(sort name)\"", "read name; unknown"),
        ],
    );
}

#[test]
fn a_manifest_is_read_as_the_call_leaves_it() {
    let scratch = Scratch::new().file("package.json", r#"{"scripts": {"test": "jest"}}"#);
    check(
        &scratch,
        &[
            (r#"echo '{"scripts":{"test":"rm a"}}' > package.json; npm test"#, "write:replace package.json; delete a"),
            ("sort other > package.json; npm test", "write:replace package.json; read other; unknown"),
        ],
    );
    check(&Scratch::new().file("package.json", "{ not json"), &[("npm test", "unknown")]);
}

#[test]
fn workspaces_are_selected_by_name_path_or_glob() {
    let member =
        |name: &str| format!(r#"{{"name": "@shop/{name}", "scripts": {{"clean": "rm out", "prepare": "tsc"}}}}"#);
    let scratch = Scratch::new()
        .file("package.json", r#"{"name": "shop", "scripts": {"clean": "rm root", "all": "pnpm -r clean"}}"#)
        .file("pnpm-workspace.yaml", "packages:\n  - 'apps/**'\n")
        .file("apps/api/package.json", member("api"))
        .file("apps/web/package.json", member("web"))
        .file("apps/web/node_modules/dependency/package.json", member("dependency"));
    let both = "delete apps/api/out; delete apps/web/out";
    check(
        &scratch,
        &[
            ("pnpm --filter web clean", "delete apps/web/out"),
            ("npm run clean -w apps/api", "delete apps/api/out"),
            ("npm --prefix apps/api run clean", "delete apps/api/out"),
            ("yarn workspace @shop/api clean", "delete apps/api/out"),
            ("bun run --filter '@shop/*' clean", both),
            ("pnpm --filter '...web' clean", both),
            ("pnpm all", both),
            ("cd apps/web && pnpm -w clean", "delete root"),
            ("pnpm -F api exec rm x", "delete apps/api/x"),
            ("pnpm install", "run:install .; run:build apps/api; run:build apps/web"),
            ("pnpm -r deploy-all", "unknown"),
        ],
    );
}

#[test]
fn turbo_runs_what_a_task_depends_on_in_any_package() {
    let scratch = Scratch::new()
        .file("package.json", r#"{"workspaces": ["a", "b"], "scripts": {"test": "turbo test", "wipe": "rm root"}}"#)
        .file(
            "turbo.json",
            r#"{"tasks": {"test": {"dependsOn": ["^build"]}, "build": {"dependsOn": ["//#wipe"]}, "//#wipe": {}}}"#,
        )
        .file("a/package.json", r#"{"name": "a", "scripts": {"test": "jest", "lint": "eslint"}}"#)
        .file("b/package.json", r#"{"name": "b", "scripts": {"build": "rm out", "test": "jest", "lint": "eslint"}}"#);
    check(
        &scratch,
        &[
            ("npm test -- --filter=a", "delete b/out; delete root; run:test a"),
            ("turbo run lint --filter b", "run:lint b"),
        ],
    );
}
