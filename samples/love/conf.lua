function love.conf(config)
  config.window.title = "Fireflies"
  config.window.width, config.window.height = 800, 600
  config.modules.audio, config.modules.sound, config.modules.joystick = false, false, false
  if arg[#arg] == "--headless" then config.modules.window, config.modules.graphics = false, false end
end
