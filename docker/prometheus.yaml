scrape_configs:
  - job_name: drover
    scrape_interval: 5s
    static_configs:
      - targets: ["server:7778"]
