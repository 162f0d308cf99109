"""Varied text for comparing our tokenizer and encoders with the reference."""

TEXTS = [
    "how do I undo a failed release?",
    "The nightly export can lag by up to 40 minutes, so do not alert on it before six.",
    "getUserProfile() lives in src/api/v2/users.ts and returns Promise<User | null>",
    "SELECT id, count(*) FROM visits WHERE clinic_id = $1 GROUP BY 1;",
    "Zoë, Łukasz and François met in São Paulo — “naïve” café talk…",
    "周五不要部署 redis 集群",
    "Не выкатывайте релиз в пятницу",
    "デプロイは火曜日です 한국어 ภาษาไทย",
    "ship it 🚀🚀 ¯\\_(ツ)_/¯",
    "tabs\tand\r\nnew lines\x00 and\u200b unseen\u00a0marks",
    "[CLS] and [SEP] are just text? [MASK]",
    "3.14159 1e-9 0xDEADBEEF 2026-03-04T10:00:00Z",
    "x" * 120,
    "k8s",
    "a",
    "",
]
LONG = "Every service writes structured logs, and the gateway retries failed webhooks with backoff. " * 30
