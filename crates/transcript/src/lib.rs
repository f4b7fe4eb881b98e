//! Projects an agent's conversation down to the user's words and the tool calls.
