//! The manual's examples are true, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::home::{CONFIG, Home};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(|name| root.join(name)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let of_page = |(_, text): (_, String)| -> Vec<_> {
        text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    let blocks: Vec<_> = pages().into_iter().flat_map(of_page).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn each_check_prints_what_is_shown() {
    let home = Home::new();
    home.put("package.json", r#"{"scripts":{"clean":"rm -rf dist data"}}"#);
    home.put("data/orders.csv", "1");
    for example in blocks("console").iter().flat_map(|block| block.split("$ automode ").skip(1)) {
        let (command, shown) = example.split_once('\n').unwrap();
        let arguments = shlex::split(command).unwrap();
        if arguments[0] == "check" {
            let (_, printed) = home.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
            assert!(printed.starts_with(shown.trim_end_matches("…\n")), "automode {command}\n{printed}");
        }
    }
}

#[test]
fn each_config_loads_without_a_warning() {
    // An entry with examples belongs in the built-in tables.
    for config in blocks("toml").into_iter().filter(|block| !block.contains("\nexamples =")) {
        let home = Home::new();
        home.put(CONFIG, &config);
        let output = home.output(&["config"]);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{config}\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn each_link_leads_to_a_file() {
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains(':')) {
            assert!(page.with_file_name(link).exists(), "{}: {link}", page.display());
        }
    }
}
