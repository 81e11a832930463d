// A platform that is built in C++, for smpirun -platform LIBRARY.so.
#include <simgrid/s4u.hpp>
#include <string>

namespace sg = simgrid::s4u;

extern "C" void load_platform(const sg::Engine &) {
  auto *zone = sg::create_star_zone("star");
  for (int number = 0; number < 4; number++) {
    const std::string name = "node-" + std::to_string(number);
    auto *host = zone->create_host(name, 1e9)->seal();
    auto *link = zone->create_link(name + "-link", 1.25e9)->set_latency(5e-6)->seal();
    zone->add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {sg::LinkInRoute(link)}, true);
  }
  zone->seal();
}
