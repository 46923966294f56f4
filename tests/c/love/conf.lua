function love.conf(config)
  for _, module in ipairs({ "window", "graphics", "audio", "sound", "joystick" }) do config.modules[module] = false end
end
