//! Finds calls that change something through the client of a cloud or another service.
//!
//! These libraries have too many methods to list. A call counts if its name says that it changes something, and the
//! file itself makes the client that it is called on. A client that is handed in may well be a test's double.

use automode_core::Target;

use super::names::{remote_host, words};
use super::snippet::{self, is_name_char};
use crate::code::library::lists;

/// Each service, and the spellings that make a client for it, with bars between them.
const SERVICES: &[(&str, &str)] = &[
    (
        "AWS",
        "boto3.|Aws::|new AWS.|NewFromConfig(|aws_sdk_|new Amazon|S3Client(|S3Client.create(|S3Client.builder(|DynamoDBClient(|DynamoDbClient.builder(|\
         DynamoDBDocumentClient.from(|SESClient(|SesClient.builder(|\
         SQSClient(|SqsClient.builder(|SNSClient(|SnsClient.builder(|EC2Client(|\
         Ec2Client.builder(|LambdaClient(|RDSClient(|IAMClient(",
    ),
    (
        "Google Cloud",
        "storage.Client(|storage.NewClient(|bigquery.Client(|bigquery.NewClient(|firestore.Client(|firestore.client(|\
         PublisherClient(|new BigQuery(|new Firestore(|admin.firestore(|admin.auth(|StorageOptions.|Google::Cloud::",
    ),
    ("Azure", "BlobServiceClient(|BlobServiceClient.from|ManagementClient(|CosmosClient(|ArmClient("),
    ("Kubernetes", "V1Api(|makeApiClient(|kubernetes.NewForConfig|KubernetesClientBuilder("),
    ("Docker", "docker.from_env(|DockerClient(|new Docker(|NewClientWithOpts("),
    ("Stripe", "stripe.|Stripe::|Stripe(|StripeClient(|require('stripe')|require(\"stripe\")"),
    ("Slack", "WebClient(|slack.New("),
    ("GitHub", "Octokit(|Octokit::|getOctokit(|Github(|github.NewClient("),
    ("a mail service", "SendGridAPIClient(|sgMail.|new Resend(|resend.Emails|postmark.ServerClient("),
    ("Twilio", "twilio(|TwilioRestClient|Twilio::"),
    ("another machine", "SSHClient(|fabric.Connection(|new NodeSSH("),
];
/// Spellings that make a client for whatever address they are given.
const ADDRESSED: &str = "Client(|_client(|Redis(|Redis.new(|from_url(|Elasticsearch(|OpenSearch(|Producer(|\
    axios.create(|Session(|Faraday.new(";
const CHANGING_WORDS: &str = "delete remove destroy terminate purge prune drop clear put upload create update patch \
    replace modify send publish post invoke exec stop reboot kill cancel refund merge del insert upsert truncate";
/// A name that starts with one of these changes nothing, whatever follows.
const READING_WORDS: &str = "get list describe head generate assert is has can with set on";
/// How far back a receiver is read, and through how many variables it is followed.
const REACH: usize = 400;
const MAX_HOPS: usize = 4;

/// Whether `text` has anything that makes a closer look worth its time.
pub(super) fn may_make_one(text: &str) -> bool {
    service(text).is_some() || is_addressed(text)
}

fn is_addressed(text: &str) -> bool {
    ADDRESSED.split('|').any(|mark| text.contains(mark))
}

/// The other machine that an expression makes a client for.
fn host(expression: &str) -> Option<&str> {
    let (before, rest) = expression.split_at(expression.find(['"', '\'']).filter(|_| is_addressed(expression))?);
    let (address, _) = snippet::literal(rest)?;
    let is_address = address.contains("://") || before.contains("host") || before.contains("servers");
    // Tests give their own clients such names, and never mean to reach them.
    remote_host(address).filter(|host| is_address && !host.contains("example."))
}

/// The service whose client `text` makes or names.
fn service(text: &str) -> Option<&'static str> {
    SERVICES.iter().find(|(_, marks)| marks.split('|').any(|mark| text.contains(mark))).map(|(service, _)| *service)
}

/// The method that `text` starts with, if it is called and changes something.
pub(super) fn changing_method(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(text.find(|c| !is_name_char(c))?);
    let act = match rest.strip_prefix("(new ") {
        // `send(new GetObjectCommand(…))` does what its command says.
        Some(command) if name == "send" => command.split('(').next()?,
        // A bare `send()` finishes a request that an earlier method named.
        _ if name == "send" && rest.starts_with("()") || !rest.starts_with(['(', '!']) => return None,
        _ => name,
    };
    let words = words(act);
    let reads = words.split_whitespace().next().is_some_and(|first| lists(READING_WORDS, first));
    (!reads && words.split_whitespace().any(|word| lists(CHANGING_WORDS, word))).then_some(name)
}

/// The service behind the receiver that ends, with its dot or arrow, at `end`, unless its client is pointed at this machine.
pub(super) fn behind(text: &str, end: usize) -> Option<Target> {
    let (mut expression, mut at) = (receiver(&text[..end]), end);
    for _ in 0..MAX_HOPS {
        if let Some(service) = service(expression) {
            return Some(Target::Resource(service.into()))
                .filter(|_| !["localhost", "127.0.0.1"].iter().any(|host| expression.contains(host)));
        }
        if let Some(host) = host(expression) {
            return Some(Target::Url(host.to_owned()));
        }
        let mut names = expression.split(|c| !is_name_char(c));
        let root = names.find(|name| !name.is_empty() && !lists("self this await new", name))?;
        (expression, at) = snippet::assignment(text, root, at)?;
    }
    None
}

/// The chain of names and calls that `text` ends with.
fn receiver(text: &str) -> &str {
    let text = &text[text.floor_char_boundary(text.len().saturating_sub(REACH))..];
    let (mut depth, mut start) = (0_usize, text.len());
    for (at, c) in text.char_indices().rev() {
        match c {
            ')' | ']' => depth += 1,
            '(' | '[' if depth > 0 => depth -= 1,
            _ if depth > 0 || is_name_char(c) || ".:->$@?!".contains(c) => {}
            _ if c.is_whitespace() && text[at..].trim_start().starts_with(['.', '-']) => {}
            ' ' if text[..at].ends_with("new") => {}
            _ => break,
        }
        start = at;
    }
    &text[start..]
}
