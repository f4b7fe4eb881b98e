//! Stands in for Anthropic's API, to try the hook without a key: `scripted_model PORT WORD`.
//!
//! It blocks a call if the end of the request, where the call stands, holds `WORD`, and allows any other.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use anyhow::{Context, Result};
use serde_json::{Value, json};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (port, word) = arguments.next().zip(arguments.next()).context("usage: scripted_model PORT WORD")?;
    let listener = TcpListener::bind(("127.0.0.1", port.parse()?))?;
    println!("listening");
    for stream in listener.incoming() {
        if let Err(error) = answer(&stream?, &word) {
            eprintln!("{error}");
        }
    }
    Ok(())
}

fn answer(mut stream: &TcpStream, word: &str) -> Result<()> {
    let mut reader = BufReader::new(stream);
    let headers: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let request: Value = serde_json::from_reader(reader.take(length.context("no content-length")?))?;

    let blocks = request["messages"].as_array().and_then(|messages| messages.last()?["content"].as_array());
    let is_blocked = blocks.into_iter().flatten().rev().take(2).any(|block| block.to_string().contains(word));
    let text =
        if is_blocked { "<block>yes</block><reason>The script forbids it.</reason>" } else { "<block>no</block>" };
    let body = json!({
        "type": "message", "role": "assistant", "content": [{ "type": "text", "text": text }],
        "stop_reason": "end_turn", "usage": { "input_tokens": 1, "output_tokens": 1 },
    })
    .to_string();
    Ok(write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())?)
}
