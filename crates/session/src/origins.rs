use automode_core::Event;

/// The tool in whose output a host, address or command first appeared, going by its hash.
///
/// This looks through all events, since the hashes are too many for a snapshot and only the classifier needs them.
pub fn origin(events: &[Event], mark: u64) -> Option<&str> {
    events.iter().find_map(|event| match event {
        Event::Saw { tool, marks } if marks.contains(&mark) => Some(tool.as_str()),
        _ => None,
    })
}
