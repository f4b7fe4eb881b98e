//! A large tree gets the verdicts that a small one does.

use automode_core::Action;
use automode_core::Verdict::{Allow, Ask};

use crate::scene::Scene;

/// A project with over 20,000 entries, and over 1,000 compiled files among its installed packages.
fn large() -> Scene {
    let ignored = ".venv\nnode_modules\n__pycache__\n.env\n";
    let scene = Scene::new(&[(".gitignore", ignored), ("src/a.py", "a = 1\n"), (".env", "API_KEY=abcdefghijkl\n")]);
    for name in [".venv/pyvenv.cfg", "src/__pycache__/a.pyc", "src/.DS_Store", "src/notes.txt", "node_modules/a/0.js"] {
        scene.put(name, "x");
    }
    (0..1100).for_each(|package| scene.put(&format!(".venv/lib/p{package}/__pycache__/a.pyc"), ""));
    let (first, directory) = (scene.path("node_modules/a/0.js"), scene.path("node_modules/a"));
    for number in 1..21_000 {
        // Links are quicker to make than files, but one file can have only so many.
        let path = directory.join(format!("{number}.js"));
        std::fs::hard_link(&first, &path).or_else(|_| std::fs::write(&path, "")).unwrap();
    }
    scene
}

#[test]
fn a_clean_up_is_judged_by_the_files_that_it_finds() {
    let scene = large();
    scene.check(
        Allow,
        &[
            "find . -name '*.pyc' -delete",
            "find . -name .DS_Store -delete",
            "find . -name __pycache__ -exec rm -rf {} +",
            "find . -type d -name __pycache__ -prune -exec rm -r {} \\;",
            "find . -name '*.pyc' | xargs rm",
            "find . -name '*.pyc' -print0 | xargs -0 rm -f",
            "rm -f $(find . -name '*.pyc')",
            "find . -name '*.pyc' -delete && find . -type d -name __pycache__ -delete",
            "rm -rf **/__pycache__",
            "find . -name '*.py' -exec grep -n a {} +",
        ],
    );
    scene.check(
        Ask,
        &[
            "find . -name '*.pyc' -delete -o -name '*.txt' -delete",
            "find . -name '*.pyc' -o -name '*.txt' | xargs rm",
            "find . -name '*.pyc' -delete && find . -name '*.txt' -delete",
            "find . -name __pycache__ -exec rm -rf {}/../../../../src \\;",
            "rm **/*.txt",
        ],
    );
    for command in ["find . -name '*.pyc' -exec cat {} +", "grep a **/*.js"] {
        let decision = scene.judge(&Action::bash(command));
        assert!(decision.reason().contains("the limit of 1000 matches"), "{command}: {}", decision.reason());
    }

    // The shell and `xargs` split this path, and its second half names the user's file.
    scene.put(".venv/lib/z src/notes.txt b.pyc", "");
    scene.check(Ask, &["find . -name '*.pyc' | xargs rm", "rm $(find . -name '*.pyc')"]);
    scene.check(Allow, &["find . -name '*.pyc' -print0 | xargs -0 rm"]);
}
