//! What the short form of an example does not show: the reach of a search, and the data of a write.

use automode_core::{Data, EffectKind, Reading, Search};
use automode_effects::Analyser;

use crate::outcome::Project;

#[cfg(test)]
fn last_kind(command: &str) -> EffectKind {
    Project::new([("dir/a", "")]).unwrap().effects(&Analyser::default(), command).pop().unwrap().kind
}

#[test]
fn a_search_says_which_files_and_lines_it_reaches() {
    let none: &[&str] = &[];
    for (command, skips_hidden, skips_ignored, include, patterns) in [
        ("grep -r key", false, false, none, &["key"][..]),
        ("grep -r -e a -e b --include '*.rs' .", false, false, &["*.rs"], &["a", "b"]),
        ("grep -rv key .", false, false, none, none),
        ("grep -r -e a -e \"$(uptime)\" .", false, false, none, none),
        ("rg key", true, true, none, &["key"]),
        ("rg -u key", true, false, none, &["key"]),
        ("rg -uu key", false, false, none, &["key"]),
        ("rg --hidden -g '!*.md' key", false, true, none, &["key"]),
        ("rg -g '.env*' key", false, false, &[".env*"], &["key"]),
        ("rg --passthru key", true, true, none, none),
        ("ag -u key", false, false, none, &["key"]),
    ] {
        let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
        let search = Search { skips_hidden, skips_ignored, include: owned(include), patterns: owned(patterns) };
        assert_eq!(last_kind(command), EffectKind::Read(Reading::Tree(search)), "{command}");
    }
}

#[test]
fn a_write_says_what_it_puts_there() {
    for (command, expected) in [
        ("cp dir/a b", "copy of app/dir/a"),
        ("mv dir/a b", "moved app/dir/a"),
        ("ln -s ../x dir/b", "link to app/x"),
        ("ln -s x dir/b", "link to app/dir/x"),
        ("ln x dir/b", "link to app/x"),
        ("cat dir/a | tee b", "copy of app/dir/a"),
        ("cat -n dir/a | tee b", "opaque"),
        ("cat <<'END' | tee b\nhello\nEND", "hello\n"),
        ("curl https://example.com/x | sort | tee b", "https://example.com/x"),
        ("curl https://example.com/x | tar xz", "https://example.com/x"),
        ("sed -i -e 's/a/one/' -e '3i two' dir/a", "one+two"),
        ("perl -pi -e 's/a/one/' dir/a", "one"),
        ("patch dir/a <<'END'\n--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\nEND", "new\n"),
    ] {
        let EffectKind::Write(_, data) = last_kind(command) else { panic!("`{command}` ends with no write") };
        let short = |path: &std::path::Path| path.to_string_lossy().rsplit("home/").next().unwrap().to_owned();
        let found = match data {
            Data::Opaque => "opaque".to_owned(),
            Data::Text(text) | Data::Foreign(text) => text,
            Data::Edits(edits) => edits.into_iter().map(|(_, new, _)| new).collect::<Vec<_>>().join("+"),
            Data::Copy(place) => format!("copy of {}", short(&place.real)),
            Data::Moved(place) => format!("moved {}", short(&place.real)),
            Data::Link(place) => format!("link to {}", short(&place.real)),
        };
        assert_eq!(found, expected, "{command}");
    }
}
