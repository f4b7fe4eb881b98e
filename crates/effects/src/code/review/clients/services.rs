//! The services that code has clients for.

pub(super) struct Service {
    pub(super) name: &'static str,
    /// How the names of its packages start.
    pub(super) packages: &'static str,
    /// Spellings that make a client whatever is imported, with bars between them.
    pub(super) marks: &'static str,
    /// An application writes to its own backend everywhere, so only a test or a script that does is reported.
    pub(super) is_backend: bool,
}

const fn service(name: &'static str, packages: &'static str, marks: &'static str) -> Service {
    Service { name, packages, marks, is_backend: false }
}

const fn backend(name: &'static str, packages: &'static str, marks: &'static str) -> Service {
    Service { name, packages, marks, is_backend: true }
}

pub(super) const SERVICES: &[Service] = &[
    service(
        "AWS",
        "boto3 aioboto3 aiobotocore s3fs awswrangler aws-sdk @aws-sdk/client- @aws-sdk/lib- com.amazonaws.services \
         software.amazon.awssdk.services github.com/aws/aws-sdk-go/service github.com/aws/aws-sdk-go-v2/service \
         aws_sdk_",
        "boto3.|Aws::|new AWS.|NewFromConfig(|aws_sdk_|new Amazon|S3Client(|S3Client.create(|S3Client.builder(|\
         DynamoDBClient(|DynamoDbClient.builder(|DynamoDBDocumentClient.from(|SESClient(|SesClient.builder(|\
         SQSClient(|SqsClient.builder(|SNSClient(|SnsClient.builder(|EC2Client(|Ec2Client.builder(|LambdaClient(|\
         RDSClient(|IAMClient(",
    ),
    service(
        "Google Cloud",
        "google.cloud googleapiclient gspread gcsfs googleapis @google-cloud/ cloud.google.com/go com.google.cloud",
        "storage.Client(|storage.NewClient(|bigquery.Client(|bigquery.NewClient(|firestore.Client(|firestore.client(|\
         PublisherClient(|new BigQuery(|new Firestore(|admin.firestore(|admin.auth(|StorageOptions.|Google::Cloud::",
    ),
    service(
        "Azure",
        "azure.mgmt azure.storage azure.servicebus azure.cosmos azure.keyvault azure.eventhub @azure/arm- \
         @azure/storage @azure/service-bus @azure/cosmos @azure/keyvault com.azure.",
        "BlobServiceClient(|BlobServiceClient.from|BlobContainerClient(|ServiceBusClient(|ManagementClient(|\
         CosmosClient(|ArmClient(",
    ),
    service(
        "a hosting service",
        "cloudflare digitalocean hcloud heroku linode_api4 @vercel/sdk gh-pages huggingface_hub @huggingface/hub",
        "",
    ),
    service(
        "Kubernetes",
        "@kubernetes/client-node kr8s",
        "V1Api(|makeApiClient(|kubernetes.NewForConfig|KubernetesClientBuilder(|kube::Api::",
    ),
    service("Docker", "dockerode", "docker.from_env(|DockerClient(|new Docker(|NewClientWithOpts("),
    service("a store of secrets", "hvac node-vault", ""),
    service("a data warehouse", "snowflake.connector snowflake-sdk databricks", ""),
    service(
        "Stripe",
        "stripe com.stripe github.com/stripe/",
        "stripe.|Stripe::|Stripe\\|Stripe(|StripeClient(|require('stripe')|require(\"stripe\")",
    ),
    service(
        "a payment service",
        "braintree paypal @paypal/ square razorpay adyen @adyen/ plaid chargebee @paddle/ ccxt alpaca binance coinbase",
        "Braintree::",
    ),
    service("Slack", "slack_sdk slack_bolt @slack/", "WebClient(|slack.New(|Slack::"),
    service(
        "a chat service",
        "discord telegram telebot telegraf node-telegram-bot-api tweepy twitter-api-v2 praw pymsteams atproto",
        "",
    ),
    service(
        "GitHub",
        "octokit @octokit/ github3",
        "Octokit(|Octokit::|getOctokit(|Github(|github.NewClient(|octocrab::",
    ),
    service(
        "a tracker or CRM",
        "gitlab @gitbeaker/ jira atlassian @linear/sdk notion_client @notionhq/ simple_salesforce jsforce hubspot \
         @hubspot/ zenpy pyairtable airtable asana pagerduty shopify @shopify/admin-api-client",
        "",
    ),
    service(
        "a mail service",
        "sendgrid @sendgrid/ resend postmark mailgun mailchimp @mailchimp/ mailjet node-mailjet yagmail imaplib",
        "SendGridAPIClient(|sgMail.|new Resend(|resend.Emails|postmark.ServerClient(",
    ),
    service("Twilio", "twilio com.twilio vonage @vonage/", "twilio(|TwilioRestClient|Twilio::"),
    service("another machine", "paramiko asyncssh ssh2 pysftp", "SSHClient(|fabric.Connection(|new NodeSSH("),
    backend("Supabase", "supabase @supabase/supabase-js", ""),
    backend("the keychain", "keyring", ""),
    backend("a tracker of experiments", "wandb neptune comet_ml", ""),
    backend("a paid model", "openai anthropic @anthropic-ai/sdk groq groq-sdk replicate", ""),
    backend("Firebase", "firebase firebase_admin", ""),
    backend(
        "a hosted store",
        "@upstash/ @vercel/blob @vercel/kv pinecone @pinecone-database/ algoliasearch cloudinary contentful-management \
         @sanity/client",
        "",
    ),
    backend("a service for accounts", "@clerk/backend @clerk/clerk-sdk-node auth0 okta @workos-inc/node", ""),
];
