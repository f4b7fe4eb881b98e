//! Jupyter notebooks.

/// The notebook with each line of its code cells unquoted and all else blank, so that every line keeps its bytes'
/// place.
///
/// `None` if the text is not a notebook's JSON, as with the source of a single cell.
pub(super) fn code(text: &str) -> Option<String> {
    text.trim_start().starts_with('{').then_some(())?;
    let (mut code, mut is_code, mut in_source) = (String::with_capacity(text.len()), false, false);
    for line in text.split_inclusive('\n') {
        let (end, value) = (code.len() + line.len(), line.trim().trim_end_matches(','));
        if let Some(kind) = value.strip_prefix("\"cell_type\":") {
            is_code = kind.contains("code");
        }
        let source = value.strip_prefix("\"source\":");
        let quoted = source.or(Some(value).filter(|_| in_source)).map(|it| it.trim_matches([' ', '[', ']']));
        if let Some(source) = quoted.filter(|_| is_code).and_then(|quoted| serde_json::from_str::<String>(quoted).ok())
        {
            code.push_str(source.trim_end());
        }
        in_source = (in_source || source.is_some()) && !value.ends_with(']') && (in_source || value.ends_with('['));
        code.extend(std::iter::repeat_n(' ', end.saturating_sub(code.len() + 1)));
        code.push('\n');
    }
    Some(code)
}
