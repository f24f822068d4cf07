function love.conf(config)
  config.version = "11.4"
  config.window.title = "Arena, on Instep"
  config.window.width, config.window.height = 1008, 624
  config.window.msaa = 4
  config.modules.audio, config.modules.sound, config.modules.joystick = false, false, false
end
