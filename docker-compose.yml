# PostgreSQL and MySQL to try the miner on, each with the table shop.order_lines.
# They listen on loopback only. Start them with: docker compose up --wait
# For Trino too, with the table memory.default.order_lines: docker compose --profile trino up --wait
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: miner
      POSTGRES_PASSWORD: ${MINER_PASSWORD:-miner}
      POSTGRES_DB: shop
    ports:
      - "127.0.0.1:5432:5432"
    volumes:
      - ./docker/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
    healthcheck:
      # Over TCP, which opens only once the table has been made.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "miner", "--dbname", "shop"]
      interval: 2s
      retries: 30

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_USER: miner
      MYSQL_PASSWORD: ${MINER_PASSWORD:-miner}
      MYSQL_DATABASE: shop
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    ports:
      - "127.0.0.1:3306:3306"
    volumes:
      - ./docker/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
    healthcheck:
      test: ["CMD", "mysqladmin", "ping", "--host", "127.0.0.1", "--silent"]
      interval: 2s
      retries: 60

  trino:
    profiles: [trino]
    image: trinodb/trino:434
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./docker/shop.sql:/shop.sql:ro
    healthcheck:
      # The image has no hook for a first script, and its memory connector starts empty.
      test:
        - CMD-SHELL
        - >-
          trino --execute 'select 1 from memory.default.order_lines limit 1' ||
          trino --catalog memory --schema default --file /shop.sql
      interval: 10s
      retries: 30
