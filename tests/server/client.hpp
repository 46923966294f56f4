// Talks to a server that the test has started, byte for byte, as no HTTP library would let it.
#pragma once

#include <map>
#include <string>

namespace etho::test {

struct Reply {
  int status = 0;  // 0 if nothing listens.
  std::string head;
  std::string body;
};

using Headers = std::map<std::string, std::string>;

class Client {
 public:
  // From a text with the address that the server has printed.
  explicit Client(const std::string& printed);

  int port() const { return port_; }
  const std::string& token() const { return token_; }

  // With the headers that the page sends, but for `changes`. An empty value leaves that one out.
  Reply send(const std::string& request, const std::string& body = "", const Headers& changes = {}) const;

 private:
  int port_ = 0;
  std::string token_;
};

// Whether a socket that offers to share can be bound to this port of 127.0.0.HOST.
bool canBind(int port, unsigned host);

}  // namespace etho::test
