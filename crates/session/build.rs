//! Compiles the word lists in `languages/` into one static trie, so that a hook parses nothing when it starts.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use serde::Deserialize;

#[path = "src/boundary/fold.rs"]
mod fold;

#[derive(Deserialize)]
struct Language {
    order: String,
    #[serde(default)]
    subject_ending: Option<String>,
    words: BTreeMap<String, String>,
}

#[derive(Default)]
struct Node {
    children: BTreeMap<u8, Node>,
    /// The tags of the phrase that ends here, by language and by whether any ending may follow.
    entries: BTreeMap<(usize, bool), BTreeSet<String>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    let mut files =
        fs::read_dir("languages")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort_by_key(|file| (!file.ends_with("en.toml"), file.clone()));

    let (mut root, mut languages) = (Node::default(), String::new());
    for (index, file) in files.iter().enumerate() {
        let Language { order, subject_ending, words } =
            toml::from_str(&fs::read_to_string(file)?).map_err(|error| format!("{}: {error}", file.display()))?;
        write!(languages, "Language {{ order: Order::{}, subject_ending: {subject_ending:?} }},", variant(&order))?;
        for (tags, phrases) in &words {
            for phrase in phrases.split([',', '\n']).flat_map(|pattern| expand(pattern.trim())) {
                root.insert(&phrase, index, tags);
                root.insert(&phrase.replace('\'', ""), index, tags);
            }
        }
    }
    let source = format!("const LANGUAGES: [Language; {}] = [{languages}];\n{}", files.len(), tables(&root)?);
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("lexicon.rs"), source)?)
}

impl Node {
    fn insert(&mut self, phrase: &str, language: usize, tags: &str) {
        let mut folded = String::new();
        fold::append(&mut folded, phrase);
        if !folded.trim().is_empty() {
            let node = folded.trim().bytes().fold(self, |node, byte| node.children.entry(byte).or_default());
            node.entries.entry((language, phrase.ends_with('*'))).or_default().extend(tags.split(' ').map(variant));
        }
    }
}

/// Lays the trie out breadth first, so that a node's children and entries end where the next node's begin.
fn tables(root: &Node) -> Result<String, std::fmt::Error> {
    let (mut queue, mut labels, mut starts) = (vec![root], vec![0], Vec::new());
    let (mut entries, mut meanings) = (Vec::new(), Vec::new());
    while let Some(&node) = queue.get(starts.len()) {
        starts.push((queue.len(), entries.len()));
        labels.extend(node.children.keys());
        queue.extend(node.children.values());
        for ((language, is_stem), tags) in &node.entries {
            let meaning = meanings.iter().position(|known| *known == tags).unwrap_or(meanings.len());
            if meaning == meanings.len() {
                meanings.push(tags);
            }
            entries.push((language, is_stem, meaning));
        }
    }
    starts.push((queue.len(), entries.len()));

    let mut source = String::new();
    writeln!(source, "static LABELS: &[u8] = &{labels:?};")?;
    writeln!(source, "static STARTS: &[(u32, u32)] = &{starts:?};")?;
    writeln!(source, "static ENTRIES: &[(u8, bool, u16)] = &{entries:?};")?;
    source.push_str("static MEANINGS: &[Tags] = &[");
    for tags in meanings {
        write!(source, "Tags::of(&[{}]),", tags.iter().map(|tag| format!("Tag::{tag}")).collect::<Vec<_>>().join(","))?;
    }
    Ok(source + "];")
}

/// `a(b|c)` stands for `ab` and `ac`.
fn expand(pattern: &str) -> Vec<String> {
    let Some((head, (choices, tail))) =
        pattern.split_once('(').and_then(|(head, rest)| Some((head, rest.split_once(')')?)))
    else {
        return vec![pattern.to_owned()];
    };
    let tails = expand(tail);
    choices.split('|').flat_map(|choice| tails.iter().map(move |tail| format!("{head}{choice}{tail}"))).collect()
}

/// `by_hand` names the variant `ByHand`.
fn variant(name: &str) -> String {
    name.split('_')
        .filter_map(|part| part.split_at_checked(1))
        .map(|(first, rest)| first.to_uppercase() + rest)
        .collect()
}
