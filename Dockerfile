# Not built or run by this project's tests. See docs/reference/server.md.
FROM node:24-bookworm-slim

WORKDIR /app
COPY package.json package-lock.json ./
# The server loads the source, so it needs the development packages too. None needs its install script.
RUN npm ci --ignore-scripts --include=dev --no-audit --no-fund
COPY . .
# The parser and the other child processes run from out/. The server keeps its threads beside langgraph.json.
RUN npx electron-vite build \
  && mkdir -p /data/threads /documents \
  && chown -R node:node /data \
  && ln -s /data/threads .langgraph_api

USER node
# The data folder is then /data/footnote, even where an --env-file leaves FOOTNOTE_HOME empty.
ENV XDG_DATA_HOME=/data FOOTNOTE_SERVER_FOLDERS=/documents LANGGRAPH_CLI_NO_ANALYTICS=1
VOLUME /data
EXPOSE 2024
# A published port reaches only a server that listens on every interface. Each request needs the token in
# /data/footnote/server-token. The server would upload every run if it found one of the variables that are unset here.
CMD ["env", "-u", "LANGSMITH_TRACING", "-u", "LANGSMITH_TRACING_V2", "-u", "LANGCHAIN_TRACING", "-u", "LANGCHAIN_TRACING_V2", \
  "node_modules/.bin/langgraphjs", "dev", "--host", "0.0.0.0", "--no-browser", "--no-reload"]
