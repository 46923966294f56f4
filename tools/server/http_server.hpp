// Serves the page and its API on loopback, the API only to whoever has the token.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace etho::tools {

struct Answer {
  int status = 200;
  std::string json;

  static Answer refusal(int status, const std::string& why);
};

class HttpServer {
 public:
  // Gets a route such as "POST /api/open" and the request's body. Several threads call it at once.
  using Api = std::function<Answer(const std::string& route, const std::string& body)>;

  // Listens until it is destroyed. Port 0 picks a free one. Throws a Refusal if it cannot.
  HttpServer(int port, Api api);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // Of the page, with the token.
  std::string url() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace etho::tools
