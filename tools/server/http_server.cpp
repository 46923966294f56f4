// Checks each request by its head, before any of its body is read. The only file that knows cpp-httplib.
#include "tools/server/http_server.hpp"

#include <httplib.h>
#include <sys/random.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <system_error>

#include "schema/json.hpp"
#include "schema/resolver.hpp"
#include "schema/text.hpp"
#include "tools/server/page.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

using httplib::Request;
using httplib::Response;
using Routing = httplib::Server::HandlerResponse;

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kLargestBody = 2 * kLargestFile;  // Escapes make a file's text longer.
constexpr size_t kThreads = 8;                     // A browser opens up to six connections.

const httplib::Headers kSafetyHeaders = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

std::string lastFailure() { return std::generic_category().message(errno); }

std::string newToken() {
  std::array<unsigned char, 32> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw Refusal("cannot make a token: " + lastFailure());
  std::string token;
  for (const unsigned char byte : bytes) token += "0123456789abcdef"[byte % 16];
  return token;
}

// Takes as long wherever they differ.
bool isSameSecret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  volatile int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference = difference | (given[i] ^ secret[i]);
  return difference == 0;
}

const char* mediaTypeOf(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".woff2")) return "font/woff2";
  return "application/octet-stream";
}

// ETHO_PAGE names a folder with a newer build of the page, for those who work on it.
std::optional<std::string> pageFile(const std::string& path) {
  if (const char* folder = std::getenv("ETHO_PAGE")) {
    if (!path.starts_with('/') || path.find("..") != std::string::npos) return std::nullopt;
    const auto bytes = fileSystem().read(folder + path);
    return bytes ? std::optional(*bytes) : std::nullopt;
  }
  for (const PageFile& file : pageFiles())
    if (file.path == path) return std::string(file.bytes);
  return std::nullopt;
}

// cpp-httplib 0.11 puts no limit on a body that comes in chunks, or packed.
std::optional<Answer> refusalOfBody(const Request& request) {
  const std::string written = request.get_header_value("Content-Length");
  size_t length = 0;
  const auto [end, error] = std::from_chars(written.data(), written.data() + written.size(), length);
  if (error != std::errc() || end != written.data() + written.size() || request.has_header("Transfer-Encoding") ||
      request.has_header("Content-Encoding"))
    return Answer::refusal(411, "a body must be plain, and have a Content-Length");
  if (length > kLargestBody)
    return Answer::refusal(413, concat("the request is larger than the limit of ", kLargestBody >> 20U, " MiB"));
  return std::nullopt;
}

// cpp-httplib 0.11 does not check ranges well, and would spend seconds on packing a large answer with Brotli.
void askForPlainAnswer(Request& request) {
  request.ranges.clear();
  request.headers.erase("Accept-Encoding");
}

void send(const Answer& answer, Response& response) {
  response.status = answer.status;
  response.set_content(answer.json, "application/json");
}

}  // namespace

class HttpServer::Listener {
 public:
  Listener(int port, Api api) : api_(std::move(api)), port_(port) {
    configure();
    if (port == 0) port_ = server_.bind_to_any_port(kLoopback);
    if (port == 0 ? port_ < 0 : !server_.bind_to_port(kLoopback, port))
      throw Refusal(concat("cannot listen on port ", port, ": ", lastFailure()));
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      ended_ = true;
    });
    while (!server_.is_running() && !ended_) std::this_thread::yield();  // Until then, stop() would do nothing.
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {
    server_.stop();
    thread_.join();
  }

  std::string url() const { return concat("http://", kLoopback, ":", port_, "/?token=", token_); }

 private:
  void configure() {
    // The default is SO_REUSEPORT, with which another program could listen here too and be sent the token.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(1);  // Or the unread body of a refused request would pass for the next request.
    server_.set_keep_alive_timeout(1);    // An idle connection holds up the end for this many seconds.
    server_.set_default_headers(kSafetyHeaders);
    server_.set_pre_routing_handler([this](const Request& request, Response& response) {
      askForPlainAnswer(const_cast<Request&>(request));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
      return admit(request, response);
    });
    const auto answer = [this](const Request& request, Response& response) {
      send(api_(concat(request.method, " ", request.path), request.body), response);
    };
    server_.Get("/api/[a-z]{1,20}", answer).Post("/api/[a-z]{1,20}", answer);
  }

  // Any other name could be a site's own, which it has pointed at this machine.
  bool isOwnHost(const std::string& host) const {
    const std::string name = port_ == 80 ? host + ":80" : host;
    return name == concat(kLoopback, ":", port_) || name == concat("localhost:", port_);
  }

  std::optional<Answer> refusalOf(const Request& request, bool isApi) const {
    const std::string host = request.get_header_value("Host");
    if (request.get_header_value_count("Host") != 1 || !isOwnHost(host))
      return Answer::refusal(403, "the request is for another host");
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
      return Answer::refusal(403, "the request comes from another site");
    if (isApi && !isSameSecret(request.get_header_value("Authorization"), "Bearer " + token_))
      return Answer::refusal(401, "the token is missing or wrong; open the address that was printed");
    if (isApi && request.method == "POST") return refusalOfBody(request);
    if (request.method != "GET") return Answer::refusal(405, "this method is not allowed here");
    return std::nullopt;
  }

  // Answers all but the API's own requests.
  Routing admit(const Request& request, Response& response) const {
    const bool isApi = request.path.starts_with("/api/");
    const std::string path = request.path == "/" ? "/index.html" : request.path;
    if (const std::optional<Answer> refusal = refusalOf(request, isApi)) {
      send(*refusal, response);
    } else if (isApi) {
      return Routing::Unhandled;
    } else if (const std::optional<std::string> bytes = pageFile(path)) {
      response.status = 200;
      response.set_content(*bytes, mediaTypeOf(path));
    } else {
      send(Answer::refusal(404, "there is no such page"), response);
    }
    return Routing::Handled;
  }

  Api api_;
  int port_;
  std::string token_ = newToken();
  httplib::Server server_;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

HttpServer::HttpServer(int port, Api api) : listener_(std::make_unique<Listener>(port, std::move(api))) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const { return listener_->url(); }

}  // namespace etho::tools
