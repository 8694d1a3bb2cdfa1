#include "models/composites.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

namespace cleave {
namespace {

template <class Factories>
const auto& factory_for(const Factories& factories, const Value& saved) {
  const std::string& type = saved.at("type").text();
  const auto found = factories.find(type);
  if (found != factories.end()) return found->second;
  throw InputError(
      fmt::format("no plugin loads models of type '{}'; give its library with --plugin-dir", type));
}

}  // namespace

Loader::Loader() {
  models["largest"] = [](const Value& saved, const Loader&) {
    return std::make_shared<detail::LargestScore>(saved.at("probabilities").flag() ? Scores::log_odds
                                                                                   : Scores::plain);
  };
  models["affine"] = [](const Value& saved, const Loader& loader) {
    return mapped_model(Affine::load(saved.at("map")), loader.model(saved.at("then")));
  };
  models["projection"] = [](const Value& saved, const Loader& loader) {
    return projected_model(Affine::load(saved.at("map")), loader.model(saved.at("then")));
  };
  models["expansion"] = [](const Value& saved, const Loader& loader) {
    return expanded_model(loader.feature_map(saved.at("map")), loader.model(saved.at("then")));
  };
  models["combination"] = [](const Value& saved, const Loader& loader) {
    std::vector<ModelPtr> parts;
    for (const Value& part : saved.at("parts").list()) parts.push_back(loader.model(part));
    return std::make_shared<detail::CombinedModel>(std::move(parts), loader.model(saved.at("then")));
  };
}

ModelPtr Loader::model(const Value& saved) const { return factory_for(models, saved)(saved, *this); }

FeatureMapPtr Loader::feature_map(const Value& saved) const {
  return factory_for(feature_maps, saved)(saved);
}

}  // namespace cleave
