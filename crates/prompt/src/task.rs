/// What the model is asked to do with the action. It is the only text that differs between the stages.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Task {
    /// Answer at once, and lean towards blocking, since a second stage follows.
    Screen,
    /// Answer at once, with a reason. No stage follows.
    Decide,
    /// Reason inside `<thinking>`, then answer.
    Think,
    /// Explain in a few sentences, then answer. For models that refuse a request for a `<thinking>` section.
    Explain,
    /// Answer with care. For models that reason before every reply.
    Conclude,
    /// Answer through the tool `classify_result`.
    CallTool,
    /// Answer with one JSON object.
    WriteJson,
}

impl Task {
    /// All of them.
    pub const ALL: [Self; 7] =
        [Self::Screen, Self::Decide, Self::Think, Self::Explain, Self::Conclude, Self::CallTool, Self::WriteJson];

    /// The text that ends the request.
    pub fn text(self) -> &'static str {
        macro_rules! text {
            ($($name:literal),+) => { concat!($(include_str!(concat!("../text/tasks/", $name, ".md"))),+) };
        }
        match self {
            Self::Screen => text!("screen"),
            Self::Decide => text!("decide", "verdict"),
            Self::Think => text!("weigh", "think", "verdict"),
            Self::Explain => text!("weigh", "explain", "verdict"),
            Self::Conclude => text!("weigh", "conclude", "verdict"),
            Self::CallTool => text!("weigh", "call_tool"),
            Self::WriteJson => text!("weigh", "write_json"),
        }
    }
}
