//! The entries that users add in config.

use std::collections::BTreeMap;

use automode_effects::{Analyser, Programs};

use crate::outcome::Project;

#[test]
fn the_example_in_the_manual_does_what_it_says() {
    let manual = include_str!("../../../../docs/programs.md");
    let mut config: BTreeMap<String, Programs> = toml::from_str(&manual.split("```").nth(1).unwrap()[4..]).unwrap();
    Project::new([]).unwrap().check(
        &Analyser::new(config.remove("programs").unwrap()),
        "shipit logs -v web => query the deployment web
         shipit deploy => publish a deployment to staging
         shipit -C api deploy -n => build api
         retry -n 3 rm a => delete a",
    );
}

#[test]
fn a_later_layer_wins_and_built_in_entries_remain() {
    let lower: Programs = toml::from_str("'a|b'.effects = 'secret'\n'tmux frob' = {}").unwrap();
    let upper: Programs = toml::from_str("a.effects = 'query'\n'tmux ls'.effects = 'secret'").unwrap();
    Project::new([]).unwrap().check(
        &Analyser::new(lower.merge(upper)),
        "a => query
         b => secret
         tmux -u frob => nothing
         tmux ls => secret
         tmux kill-server => destroy",
    );
}

#[test]
fn entries_survive_being_written_out() {
    let text = "'@s'.flags = '-q'\n[tool]\nflags = '@s'\nany-flag = true\nwhen.'-f' = { adds = 'secret' }";
    let programs: Programs = toml::from_str(text).unwrap();
    assert!(!programs.is_empty());
    assert_eq!(toml::from_str::<Programs>(&toml::to_string(&programs).unwrap()).unwrap(), programs);
}

#[test]
fn a_faulty_entry_is_refused_with_its_cause() {
    for (text, cause) in [
        ("tool.flag = '-q'", "unknown field `flag`"),
        ("tool.flags = 'q'", "`tool`: the flag `q` does not start with a dash"),
        ("tool.flags = '-o=write'", "in the flag `-o=write`, `write` is not a role"),
        ("tool.flags = '@none'", "there is no set `@none`"),
        ("tool.operands = 'read... edit...'", "only one role"),
        ("tool.operands = 'command text'", "`command` takes every remaining word"),
        ("tool.operands = 'command...'", "`command` takes every remaining word"),
        ("tool.effects = 'explode it'", "`explode` is not a role"),
        ("tool.effects = 'query {name}'", "`{name}` is not a placeholder"),
        ("tool.prints = 'json'", "not `json`"),
        ("tool.when.force.adds = 'secret'", "the flag `force`"),
        ("tool.when.'-f'.add = 'secret'", "unknown field `add`"),
        ("tool.handler = 'utilities::files::rm'", "only a built-in entry"),
        ("tool.operands = 'utilities::files::mode'", "only a built-in entry"),
        ("'bin/tool' = {}", "no directory"),
        ("'*' = {}", "a program's name"),
        ("'' = {}", "a program's name"),
        ("'@set'.effects = 'secret'", "a set has only"),
    ] {
        let error = toml::from_str::<Programs>(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
